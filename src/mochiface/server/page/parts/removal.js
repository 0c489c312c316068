// Deleting a scene, expression or theme that other files may name.
import { get, refusal } from "../lib/api.js";
import { known } from "../lib/store.js";
import { throwAway } from "./trash.js";

const all = new Intl.ListFormat("en-GB");

// A file that names a missing thing does not load, so its mode or theme would vanish too.
export async function deleteUnlessUsed(kind, name) {
  const path = `files/${kind}/${name}`;
  const staysBuiltIn = known.library[`${kind}s`].find((each) => each.name === name)?.built_in;
  const users = staysBuiltIn ? [] : await get(`${path}/users`);
  if (users.length) {
    const named = all.format(users.map((user) => `the ${user.kind} ${user.name}`));
    throw refusal(`${name} is used by ${named}. Choose another ${kind} there first.`);
  }
  await throwAway(path);
}
