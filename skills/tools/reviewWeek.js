// Holds the entries of /weekly-report to what readWeek read.

/** @import { Reading } from "./readWeek" */
const { pairsOf } = require("./likeness");
const { noticeOf } = require("./notices");

/** @typedef {{text: string, status: string, source: number}} Entry */

const SMALL_WORDS = ["the", "and", "for"];

/** @param {string} text */
const bare = (text) => text.toLowerCase().replace(/[\s.,;:!。，；：！]/g, "");

/** The first letters of a text's longer words, and its pairs of Chinese characters. @param {string} text */
function termsOf(text) {
  const words = (text.toLowerCase().match(/[a-z\d]{3,}/g) ?? []).filter((word) => !SMALL_WORDS.includes(word));
  return [...words.map((word) => word.slice(0, 5)), ...pairsOf(text)];
}

/** @param {string} text @param {(term: string) => boolean} holds */
function mostOf(text, holds) {
  const terms = termsOf(text);
  return terms.length > 0 && 2 * terms.filter(holds).length >= terms.length;
}

/** The lines of a log, found by their number or their words. */
class Log {
  /** @param {Reading[]} reading */
  constructor(reading) {
    this.byNumber = new Map(reading.map((line) => [line.number, line]));
    this.lastCopy = new Map(reading.filter((line) => line.fitting).map((line) => [bare(line.text), line]));
    /** @type {Map<string, number>} */
    this.lastMention = new Map();
    for (const { text, number } of reading) for (const term of termsOf(text)) this.lastMention.set(term, number);
  }

  /** @param {Entry} entry */
  isTitle({ text, source }) {
    const own = this.byNumber.get(source);
    return own?.isTitle === true && bare(own.text).includes(bare(text));
  }

  /** The status that the marks give an entry in place of its own, if any. @param {Entry} entry */
  correction({ text, status, source }) {
    const own = this.byNumber.get(source);
    if (!own || status === "private") return undefined;
    // A task that is carried from day to day stands as its last copy does.
    const copy = this.lastCopy.get(bare(own.text));
    const { fitting = [], number } = copy && copy.number > own.number && own.fitting?.length !== 1 ? copy : own;
    if (fitting.includes(status)) return undefined;
    // The model may have followed the work to a later line.
    const isFollowed = mostOf(text, (term) => (this.lastMention.get(term) ?? 0) > number);
    return isFollowed && fitting[0] !== "private" ? undefined : fitting[0];
  }

  /** The marked lines that no entry speaks of. @param {Entry[]} entries */
  missedBy(entries) {
    const cited = new Set(entries.map(({ source }) => source));
    const said = new Set(entries.flatMap(({ text }) => termsOf(text)));
    return [...this.lastCopy.values()]
      .filter(({ fitting, isProse, number }) => fitting?.[0] !== "private" && !isProse && !cited.has(number))
      .map(({ text }) => text)
      .filter((text) => !mostOf(text, (term) => said.has(term)));
  }
}

/** @param {{reading: Reading[], first: {answer: {entries?: Entry[]} | null}}} input */
module.exports = ({ reading, first }) => {
  if (!first.answer) return {};
  const log = new Log(reading);
  const given = first.answer.entries ?? [];
  /** @type {[string[], string[]]} */
  const [moved, hidden] = [[], []];
  const entries = given
    .filter((entry) => !log.isTitle(entry))
    .map((entry) => {
      const status = log.correction(entry);
      if (status) (status === "private" ? hidden : moved).push(entry.text);
      return { ...entry, status: status ?? entry.status };
    });
  const notices = [
    noticeOf("Filed as your notes mark them", "已按笔记中的标记归类", moved),
    noticeOf("Left out as private or struck out", "属于私事或已划掉，未写入", hidden),
    // A line that the model passed over may be private, so it is named and not added.
    noticeOf("Marked lines that the model left out", "模型略过了这些带标记的内容", log.missedBy(given)),
  ];
  return { answer: { entries }, notices: notices.flat() };
};
