// A mode's own words: its remarks, its small talk, and how it puts each answer of a skill.
import { fill, h } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { titled } from "../lib/words.js";
import { card, selectField, textField } from "../parts/fields.js";
import { asList, following } from "./form.js";

const SMALL_TALK = "talk";
const TOPICS = {
  [SMALL_TALK]: "Small talk",
  skill: "Any skill",
  tool: "Tools",
  store: "Trouble saving",
  calculate: "Sums",
  convert: "Units",
  chance: "Coins and dice",
  about: "About itself",
  perform: "Performing",
  unable: "Saying no",
};
// What the user has said, where the name of the wording does not tell.
const SMALL_TALK_LABELS = {
  hello: "“Hello”",
  how_are_you: "“How are you?”",
  doing: "“What are you doing?”",
  self: "“Tell me about yourself”",
  real: "“Are you real?”",
  maker: "“Who made you?”",
  age: "“How old are you?”",
  likes: "“What do you like?”",
  thanks: "“Thank you”",
  compliment: "A compliment",
  love: "“I love you”",
  insult: "An insult",
  sorry: "“Sorry”",
  joke: "“Tell me a joke”",
  bye: "“Goodbye”",
  user_well: "“I am fine”",
  user_sad: "“I am sad”",
  user_tired: "“I am tired”",
  user_bored: "“I am bored”",
  life: "“What is the meaning of life?”",
  pass: "When it has no answer",
};
const MOST_FOUND = 30;

const topicOf = (key) => key.split(".")[0];
const topicTitle = (topic) => TOPICS[topic] ?? titled(topic);

function wordingField(form, key) {
  const [topic, name] = key.split(".");
  const plain = known.vocabulary.wordings[key][0];
  const label =
    (topic === SMALL_TALK && SMALL_TALK_LABELS[name]) ||
    `${topicTitle(topic)}: ${name.replaceAll("_", " ")}`;
  const facts = [...new Set(plain.match(/\{\w+\}/g))];
  const hint = facts.length ? `Keep ${facts.join(" and ")} in it.` : undefined;
  return form.lines(["wordings", key], label, { placeholder: plain, hint });
}

function answers(form) {
  const keys = Object.keys(known.vocabulary.wordings);
  const list = h("div.stack.sentences");
  function show() {
    const wanted = search.control.value.trim().toLowerCase();
    const textOf = (key) =>
      [
        key,
        SMALL_TALK_LABELS[key.replace(`${SMALL_TALK}.`, "")],
        ...known.vocabulary.wordings[key],
        ...asList(form.get(["wordings", key])),
      ].join(" ");
    const shown = wanted
      ? keys.filter((key) => textOf(key).toLowerCase().includes(wanted)).slice(0, MOST_FOUND)
      : keys.filter((key) => topicOf(key) === topic.control.value);
    const fields = shown.map((key) => wordingField(form, key));
    fill(list, fields.length ? fields : h("p", "No answer has those words."));
  }
  const topic = selectField("Topic", [SMALL_TALK], SMALL_TALK, () => {
    search.show("");
    show();
  });
  const options = () =>
    [...new Set([SMALL_TALK, ...keys.map(topicOf)])].map((each) => {
      const own = Object.keys(form.get("wordings") ?? {}).filter((key) => topicOf(key) === each);
      return [each, topicTitle(each) + (own.length ? ` (${own.length} of its own)` : "")];
    });
  following(topic, options, (all) => topic.offer(all));
  const search = textField("Find an answer", "", show, { placeholder: "good night" });
  show();
  return card(
    "Answers",
    h(
      "small",
      "Write over a grey sentence to give it its own. Several, one on each line, take turns.",
    ),
    h("div.fields", topic, search),
    list,
  );
}

export const wordsSection = ({ form }) => [
  card(
    "Chatter",
    form.toggle("chatter", "Make a remark now and then"),
    h("div.sentences", form.lines(["lines", "chatter"], "Remarks", { hint: "One on each line." })),
  ),
  answers(form),
];
