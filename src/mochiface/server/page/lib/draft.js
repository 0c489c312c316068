// A file that is open in an editor. Fields that the editor does not show stay as they are.
import { askName, choose } from "../parts/dialogs.js";
import { toast } from "../parts/toasts.js";
import { call, get, post } from "./api.js";
import { equal, merged } from "./merge.js";
import { known, refresh } from "./store.js";

const isTaken = (kind, name) => known.library[`${kind}s`].some((each) => each.name === name);

export const askNewName = (kind, title, suggestion) =>
  askName(
    title,
    suggestion,
    (name) => isTaken(kind, name) && `There is already a ${kind} called ${name}.`,
  );

export class Draft {
  static async open(kind, name) {
    return new Draft(kind, await get(`files/${kind}/${name}`));
  }

  // A draft with no `version` has no file yet.
  constructor(kind, file) {
    this.kind = kind;
    this.take(file);
  }

  take({ name, content, version = null, origin = "yours" }, edited = content) {
    Object.assign(this, { name, version, origin, saved: structuredClone(content) });
    this.content = structuredClone(edited);
    this.isStale = false;
  }

  get isUnsaved() {
    return !this.version || !equal(this.content, this.saved);
  }

  get path() {
    return `files/${this.kind}/${this.name}`;
  }

  check() {
    return post(`${this.path}/check`, { content: this.content });
  }

  // Takes up an edit made elsewhere, unless it clashes with one made here. True if anything changed.
  async catchUp() {
    const { version } = this;
    if (!version || this.isSaving) return false;
    const file = isTaken(this.kind, this.name) && (await get(this.path).catch(() => null));
    if (file?.version === this.version || version !== this.version || this.isSaving) return false;
    const both = file && merged(this.saved, this.content, file.content);
    if (both) this.take(file, both);
    else this.isStale = true;
    return true;
  }

  // False if the user chose to go on editing instead.
  async save(name = this.name, isCopy = name !== this.name) {
    const content = isCopy ? { ...this.content, name } : this.content;
    const sent = structuredClone(this.content);
    this.isSaving = true;
    try {
      const version = isCopy ? null : this.version;
      const file = await call("PUT", `files/${this.kind}/${name}`, { content, version });
      // Whatever was typed while it was being saved is kept.
      this.take(file, merged(sent, this.content, file.content) ?? file.content);
    } catch (error) {
      if (!error.isConflict) throw error;
      return await this.settle(error.message);
    } finally {
      this.isSaving = false;
    }
    await refresh("library");
    toast(this.origin === "built-in" ? `${name} is just as it was built in.` : `Saved ${name}.`);
    return true;
  }

  // Only a mode can be renamed. Edits that are not saved stay so.
  async rename(name) {
    this.isSaving = true;
    try {
      const file = await post(`${this.path}/rename`, { name, version: this.version });
      this.take(file, { ...this.content, name: file.name });
    } finally {
      this.isSaving = false;
    }
    await refresh("library");
  }

  async saveCopy() {
    const name = await askNewName(this.kind, `Save as a new ${this.kind}`, `${this.name}_2`);
    return Boolean(name) && this.save(name, true);
  }

  async settle(problem) {
    const choice = await choose("Not saved", `${problem} Nothing was overwritten.`, {
      ...(isTaken(this.kind, this.name) && { theirs: "Discard my changes" }),
      copy: "Save mine under a new name",
    });
    if (choice === "theirs") this.take(await get(this.path));
    return choice === "copy" ? this.saveCopy() : choice === "theirs";
  }

  // Whether the editor may move on to something else.
  async mayLeave(save = () => this.save()) {
    if (!this.isUnsaved) return true;
    const choice = await choose(`Save ${this.name}?`, "It has changes that are not saved.", {
      discard: "Discard changes",
      save: "Save",
    });
    return choice === "save" ? save() : choice === "discard";
  }
}
