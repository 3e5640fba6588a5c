// Tells whether two wordings are of the same task.

const SMALL_WORDS =
  /^(?:a|an|and|are|at|be|by|can|do|for|from|his|her|i|in|is|it|last|ll|next|week|today|tomorrow|\w+day|of|on|or|our|s|so|t|that|the|them|this|to|up|was|we|will|with|you|一下|一个|这个|那个|我们|你们|已经|完成|负责|需要|可以|问题|工作|之前|.?[的了吧吗呢啊我你].?)$/;

/** Chinese has no spaces, so each pair of characters stands for a word. @param {string} text */
const pairsOf = (text) =>
  (text.match(/[\u4e00-\u9fff]{2,}/g) ?? []).flatMap((run) => [...run.slice(1)].map((next, at) => run[at] + next));

/** A text is compared with many others. @type {Map<string, Set<string>>} */
const knownTerms = new Map();

/** The stems of a text's words, and its pairs of Chinese characters. @param {string} text */
function termsOf(text) {
  const terms =
    knownTerms.get(text) ??
    new Set(
      [...(text.toLowerCase().match(/[a-z\d]+/g) ?? []), ...pairsOf(text)]
        .filter((term) => !SMALL_WORDS.test(term))
        .map((term) => term.replace(/(\w{3})(?:ing|ed|es|s|e)$/, "$1")),
    );
  knownTerms.set(text, terms);
  return terms;
}

/** @param {Set<string>} some @param {Set<string>} others */
const commonTerms = (some, others) => [...some].filter((term) => others.has(term)).length;

/** How much of a task's wording a text has. Chinese is often said in another order. @param {string} action @param {string} text */
function share(action, text) {
  const terms = termsOf(action);
  const characters = action.match(/[\u4e00-\u9fff]/g) ?? [];
  const reordered = characters.filter((character) => text.includes(character)).length / Math.max(characters.length, 3);
  return Math.max(commonTerms(terms, termsOf(text)) / Math.max(terms.size, 1), 0.8 * reordered);
}

const FIGURE = /\d+|\b[A-Z]\b|[一二三四五六七八九十]+(?=[号楼层期批组区月季版章轮])/g;

/** "Room 1" and "room 2" are two tasks, however alike their other words are. @param {string} one @param {string} other */
function differInFigures(one, other) {
  const [some, others] = [new Set(one.match(FIGURE)), new Set(other.match(FIGURE))];
  return commonTerms(some, others) < Math.min(some.size, others.size);
}

/**
 * Finds the values that have a term in common with a text. It keeps the last few for each term, so that time stays linear.
 * @template T
 */
class Index {
  constructor() {
    /** @type {Map<string, T[]>} */
    this.holders = new Map();
  }
  /** @param {string} text @param {T} value */
  add(text, value) {
    for (const term of termsOf(text)) this.holders.set(term, [...(this.holders.get(term) ?? []).slice(-5), value]);
  }
  /** @param {string} text */
  near(text) {
    return [...new Set([...termsOf(text)].flatMap((term) => this.holders.get(term) ?? []))];
  }
}

module.exports = { Index, commonTerms, differInFigures, pairsOf, share, termsOf };
