// Gives the diagnoser's answer to a pasted message, or says why it has none. The site's build
// puts PASTE_TABLE in front of this code; linklab/output/paste_box.py describes it.
"use strict";

const LONGEST_TEXT = 200000;
const LONGEST_LINE = 4000;
const MOST_SEARCH_RESULTS = 6;
const ENTITIES = {
  lt: "<", gt: ">", amp: "&", quot: '"', apos: "'", grave: "`", nbsp: " ",
  lsquo: "‘", rsquo: "’", ldquo: "“", rdquo: "”", laquo: "«", raquo: "»",
};
const TOOL = /(?:nvcc\w*|nvc|\w{0,9}(?:cc|CC|\+\+|fortran)|mpi\w+|clang|ar|ld|mold)(?:[.-][\w.]+)?/;
const ARGUMENTS = /"? +(?!error|fatal|warning|[ :])(?:.* )?(?:-\w|\S+\.[ao]\b)/;
// The diagnoser reads more than the messages, and any of these may change its answer.
const BEYOND_THE_BOX = [
  [
    new RegExp(`(?:^|[^\\w.])${TOOL.source}${ARGUMENTS.source}`),
    "This log shows the build's commands, and they may change what its messages mean.",
  ],
  [/\bhip|[_.]hip\b|amdhip|rocm|sycl/i, "This log may be from HIP or SYCL, which use CUDA's words."],
  [/\\n/, "This log may have its line ends written as \\n."],
];
const TOO_LONG = "This text is too long to be read here.";

const wordings = PASTE_TABLE.wordings.map((row) => ({
  ...row,
  regex: new RegExp(row.pattern.replace(/^\^/, "")),
}));
const kinds = PASTE_TABLE.kinds.map((pattern) => new RegExp(pattern));
const files = PASTE_TABLE.files.map((pattern) => new RegExp(pattern));

// Undoes what a terminal, a web page or Markdown does to a line.
function clean(line) {
  return line
    .replace(/\x1b\[[0-?]*[ -/]*[@-~]|[\0\ufeff\ufffd]/g, "")
    .replace(/&(?:amp;)?(?:#(\d{1,5})|#x([\da-f]{1,4})|([a-z]{2,5}));/gi, (all, number, hex, name) =>
      name ? (ENTITIES[name] ?? all) : String.fromCharCode(number ?? parseInt(hex, 16)),
    )
    .replace(/\\([_`'*])/g, "$1")
    .replace(/\xa0/g, " ")
    .replace(/^ {0,2}\| /, "")
    .trim();
}

// If the line holds a message: its topic, and its lists of causes, one for each kind of file.
function message(line) {
  for (const { topic, key, pattern, regex } of wordings) {
    const match = line.includes(key) && regex.exec(line);
    if (!match) continue;
    // What stands before such a wording may be a timestamp, which the diagnoser would take off.
    if (pattern.startsWith("^") && match.index > 0) return { line, topic, lists: [[]] };
    if (topic === null) return null;
    const groups = Object.entries(match.groups ?? {});
    const [name, symbol] = groups.find(([name, text]) => text && name.startsWith("symbol")) ?? [];
    // A quoted symbol that runs to the end of its line has been cut short.
    const isWhole = symbol && !(/_[12]$/.test(name) && match[0].endsWith(symbol));
    const kind = kinds.findIndex((pattern) => isWhole && pattern.test(symbol.trim()));
    const answers = PASTE_TABLE.answers[topic];
    return { line, topic, lists: answers[kind] ?? answers[-1] ?? [[]] };
  }
  return null;
}

// The causes with which every one of the lists starts.
function shared([first = [], ...others]) {
  const end = first.findIndex((cause, place) => others.some((list) => list[place] !== cause));
  return end < 0 ? first : first.slice(0, end);
}

function causesOf(messages, lines) {
  const named = files.map((pattern) => pattern.test(lines.join("\n")));
  return shared(messages.flatMap(({ lists }) => lists.filter((_, number) => named[number])));
}

// The causes, or else the reason why there are none, and a line that has an answer by itself.
function answer(text) {
  if (text.length > LONGEST_TEXT) return { reason: TOO_LONG };
  const all = [...new Set(text.split(/[\r\n]+/))];
  const lines = all.filter((line) => line.length <= LONGEST_LINE).map(clean);
  const messages = lines.map(message).filter(Boolean);
  const obstacle = (some) =>
    BEYOND_THE_BOX.find(([sign]) => some.some((line) => sign.test(line)))?.[1];
  const reason = lines.length < all.length ? TOO_LONG : obstacle(lines);
  const causes = reason ? [] : causesOf(messages, lines);
  if (causes.length) {
    const isOneTopic = messages.every(({ topic }) => topic === messages[0].topic);
    return { causes, headline: isOneTopic ? PASTE_TABLE.headlines[messages[0].topic] : "" };
  }
  const alone = messages.find((it) => causesOf([it], [it.line]).length && !obstacle([it.line]));
  const several = alone && "The other lines of this log may change what its messages mean.";
  return { reason: reason ?? several, line: alone?.line };
}

// The lessons whose messages hold a pasted word. The id of a module differs in every build.
function search(text) {
  const word = /^\W?(\w{6,200})\W?$/.exec(text.trim())?.[1].replace(/_[\da-f]{8}_.*/, "");
  if (!(word?.length >= 6)) return [];
  const lessons = Object.keys(PASTE_TABLE.quoted).filter((name) => name in PASTE_TABLE.pages);
  return lessons.filter((name) => PASTE_TABLE.quoted[name].includes(word));
}

// Strings among the children become text, never markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A cause that has no lesson gets the note that `linklab explain` prints.
function resultItem(cause) {
  const note = PASTE_TABLE.notes[cause];
  const page = PASTE_TABLE.pages[cause];
  const item = note
    ? element("li", {}, element("strong", {}, cause), element("p", {}, note))
    : element("li", {}, element("a", { href: page.url }, page.title));
  item.dataset.cause = cause;
  return item;
}

const field = document.getElementById("paste-log");
const part = (name) => document.getElementById(`paste-${name}`);

function show(text) {
  const { causes = [], headline = "", reason = "", line = "" } = answer(text);
  const found = causes.length ? [] : search(text).slice(0, MOST_SEARCH_RESULTS);
  part("answer").hidden = !causes.length;
  part("search").hidden = !found.length;
  part("none").hidden = Boolean(causes.length || found.length || !text.trim());
  part("alone").hidden = !line;
  part("headline").textContent = headline && `Here ${headline}.`;
  part("reason").textContent = reason;
  part("line").textContent = line;
  part("results").replaceChildren(...causes.map(resultItem));
  part("found").replaceChildren(...found.map(resultItem));
}

// mdBook would take the arrow keys to turn the page.
field.addEventListener("keydown", (event) => event.stopPropagation());
field.addEventListener("input", () => show(field.value));
// A browser takes seconds to lay out a very long text in a field.
field.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (text.length <= LONGEST_TEXT) return;
  event.preventDefault();
  field.value = "";
  show(text);
});
part("keep").addEventListener("click", () => {
  field.value = part("line").textContent;
  show(field.value);
});
show(field.value);
