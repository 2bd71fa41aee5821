// Keeps a flag from being split at its hyphen. Code that is too long for a phone's line may wrap.
"use strict";
for (const code of document.querySelectorAll("main :is(p, li, li > a, p > a) > code")) {
  if (code.textContent.length <= 24) code.style.whiteSpace = "nowrap";
}
