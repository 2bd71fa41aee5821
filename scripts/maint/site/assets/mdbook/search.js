// The search matches the start of a word, once it has turned a final y into an i. This lets
// "cudaRegisterLinkedBinary" find __cudaRegisterLinkedBinary_ all the same.
"use strict";
{
  const index = elasticlunr.InvertedIndex.prototype;
  const expand = index.expandToken;
  index.expandToken = function (word, ...whileRecursing) {
    if (whileRecursing.length) return expand.call(this, word, ...whileRecursing);
    const symbol = `__${word.replace(/^__|i$/g, "")}`;
    return [...new Set([...expand.call(this, word), ...expand.call(this, symbol)])];
  };
}
