// Lists the lessons that fit a pasted log. The site's build puts PASTE_TABLE in front of this
// code; linklab/output/paste_box.py describes it.
"use strict";

const MOST_RESULTS = 6;
const LONGEST_LINE = 4000;
const LONGEST_QUOTE = 200;
// A browser takes seconds to lay out more text than this in a field.
const MOST_SHOWN = 200000;
const MILLISECONDS_AT_A_STRETCH = 20;
const ENTITIES = {
  lt: "<", gt: ">", amp: "&", quot: '"', apos: "'", grave: "`", nbsp: " ",
  lsquo: "‘", rsquo: "’", ldquo: "“", rdquo: "”", laquo: "«", raquo: "»",
};

const wordings = PASTE_TABLE.wordings.map((row) => ({ ...row, regex: new RegExp(row.pattern) }));
const guesses = PASTE_TABLE.guesses.map((row) => ({ ...row, regex: new RegExp(row.symbol) }));
const anyKey = new RegExp(
  wordings.map((row) => row.key.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"),
);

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

// A log that was saved as JSON has \n for its line ends, and is read one string at a time.
function decoded(text) {
  const strings = [];
  try {
    JSON.parse(text, (_, value) => void (typeof value === "string" && strings.push(value)));
  } catch {
    return text;
  }
  return strings.join("\n");
}

// So that no pattern runs for long, a very long line loses the middle of its longest words, and
// comes in overlapping pieces.
function* lines(text) {
  const step = LONGEST_LINE / 2;
  const shortened = (word) => (word.length > 1000 ? word.slice(0, 300) + word.slice(-300) : word);
  for (let [line] of decoded(text).matchAll(/[^\r\n]+/g)) {
    if (line.length > LONGEST_LINE) line = line.replace(/\w+/g, shortened);
    for (let start = 0; start === 0 || start + step < line.length; start += step) {
      yield clean(line.slice(start, start + LONGEST_LINE));
    }
  }
}

// The causes that a line points to, each with its weight, and where its message starts.
function judge(line) {
  if (!anyKey.test(line)) return null;
  for (const { topic, key, regex } of wordings) {
    const match = line.includes(key) && regex.exec(line);
    if (!match) continue;
    const groups = Object.entries(match.groups ?? {});
    const symbol = groups.find(([name, text]) => text && name.startsWith("symbol"))?.[1] ?? "";
    const guess = guesses.find((row) => row.topic === topic && row.regex.test(symbol.trim()));
    return guess && { causes: guess.causes, start: match.index };
  }
  return null;
}

// The causes, best first. It gives up if the text goes out of date on the way.
async function rank(text, isCurrent) {
  const best = new Map();
  let pauseAt = performance.now() + MILLISECONDS_AT_A_STRETCH;
  for (const line of lines(text)) {
    const verdict = judge(line);
    for (const [cause, weight] of Object.entries(verdict?.causes ?? {})) {
      if (weight > (best.get(cause)?.weight ?? 0)) {
        best.set(cause, { cause, weight, quote: excerpt(line, verdict.start) });
      }
    }
    if (performance.now() > pauseAt) {
      await new Promise((resume) => setTimeout(resume));
      if (!isCurrent()) return [];
      pauseAt = performance.now() + MILLISECONDS_AT_A_STRETCH;
    }
  }
  return [...best.values()].sort((a, b) => b.weight - a.weight).slice(0, MOST_RESULTS);
}

function excerpt(line, start) {
  const from = line.length > LONGEST_QUOTE ? Math.max(0, start - 20) : 0;
  const to = from + LONGEST_QUOTE;
  return (from ? "…" : "") + line.slice(from, to) + (to < line.length ? "…" : "");
}

// Strings among the children become text, never markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function resultItem({ cause, quote }, index, results) {
  const { url, title, summary } = PASTE_TABLE.pages[cause];
  const item = element("li", {}, element("a", { href: url }, title), element("p", {}, summary));
  if (quote !== results[index - 1]?.quote) item.append(element("samp", {}, `Your line: ${quote}`));
  return item;
}

const field = document.getElementById("paste-log");
const statusLine = document.getElementById("paste-status");
const resultList = document.getElementById("paste-results");
let latest = 0;

async function show(text, note = "") {
  const turn = ++latest;
  resultList.replaceChildren();
  resultList.ariaBusy = "true";
  statusLine.textContent = text.length > MOST_SHOWN ? "Reading…" : "";
  const isCurrent = () => turn === latest;
  let results = await rank(text, isCurrent);
  // A terminal or a mail may have wrapped the message, between words or inside one.
  for (const joint of text.length > MOST_SHOWN ? [] : [" ", ""]) {
    if (!results.length) results = await rank(text.replace(/\r?\n/g, joint), isCurrent);
  }
  if (!isCurrent()) return;
  resultList.ariaBusy = "false";
  if (!text.trim()) return;

  const diagnoser = element("a", { href: "docs/diagnoser.html" }, "diagnoser");
  statusLine.replaceChildren(
    note,
    results.length
      ? "These fit, best first. A log alone may not settle it; the "
      : "No message here is one that this page knows, which does not mean that the build is " +
          "sound. Try the search, or the table below. The ",
    diagnoser,
    " also reads your built files.",
  );
  resultList.replaceChildren(...results.map(resultItem));
}

// mdBook would take the arrow keys to turn the page.
field.addEventListener("keydown", (event) => event.stopPropagation());
field.addEventListener("input", () => show(field.value));
field.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (text.length <= MOST_SHOWN) return;
  event.preventDefault();
  field.value = text.slice(-MOST_SHOWN / 10);
  show(text, "The whole log was read, although the box shows only its end. ");
});
show(field.value);
