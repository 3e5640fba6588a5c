// Holds the entries of /weekly-report to what readWeek read.
const MOST_NAMED = 5;

const bare = (text) => text.toLowerCase().replace(/[\s.,;:!。，；：！]/g, "");

/** The first letters of a text's longer words, and its pairs of Chinese characters. */
function termsOf(text) {
  const words = (text.toLowerCase().match(/[a-z\d]{3,}/g) ?? []).filter(
    (word) => !["the", "and", "for"].includes(word),
  );
  const pairs = (text.match(/[\u4e00-\u9fff]{2,}/g) ?? []).flatMap((run) =>
    [...run.slice(1)].map((last, at) => run[at] + last),
  );
  return [...words.map((word) => word.slice(0, 5)), ...pairs];
}

function mostOf(text, holds) {
  const terms = termsOf(text);
  return terms.length > 0 && 2 * terms.filter(holds).length >= terms.length;
}

function named(en, zh, texts) {
  if (texts.length === 0) return [];
  const list =
    texts
      .slice(0, MOST_NAMED)
      .map((text) => `“${text.slice(0, 40)}”`)
      .join(" ") + (texts.length > MOST_NAMED ? " …" : "");
  return [{ en: `${en} (${texts.length}): ${list}`, zh: `${zh}（${texts.length} 条）：${list}` }];
}

module.exports = ({ reading, first }) => {
  if (!first.answer) return { success: true, data: {} };
  const [byNumber, lastCopy, lastMention] = [new Map(), new Map(), new Map()];
  for (const line of reading) {
    byNumber.set(line.number, line);
    if (line.fitting) lastCopy.set(bare(line.text), line);
    for (const term of termsOf(line.text)) lastMention.set(term, line.number);
  }

  const [moved, hidden] = [[], []];
  const reviewed = (entry) => {
    const own = byNumber.get(entry.source);
    if (!own || entry.status === "private") return [entry];
    if (own.isTitle && bare(own.text).includes(bare(entry.text))) return [];
    // A task that is carried from day to day stands as its last copy does.
    const copy = lastCopy.get(bare(own.text));
    const { fitting, number } = copy?.number > own.number && own.fitting?.length !== 1 ? copy : own;
    if (!fitting || fitting.includes(entry.status)) return [entry];
    const isHidden = fitting[0] === "private";
    // The model may have followed the work to a later line.
    if (!isHidden && mostOf(entry.text, (term) => lastMention.get(term) > number)) return [entry];
    (isHidden ? hidden : moved).push(entry.text);
    return [{ ...entry, status: fitting[0] }];
  };
  const given = first.answer.entries ?? [];
  const entries = given.flatMap(reviewed);

  // A line that the model passed over may be private, so it is named and not added.
  const [cited, said] = [
    new Set(given.map(({ source }) => source)),
    new Set(given.flatMap(({ text }) => termsOf(text))),
  ];
  const missed = [...lastCopy.values()]
    .filter(({ fitting, isProse, number }) => fitting[0] !== "private" && !isProse && !cited.has(number))
    .filter(({ text }) => !mostOf(text, (term) => said.has(term)));
  const notices = [
    ...named("Filed as your notes mark them", "已按笔记中的标记归类", moved),
    ...named("Left out as private or struck out", "属于私事或已划掉，未写入", hidden),
    ...named(
      "Marked lines that the model left out",
      "模型略过了这些带标记的内容",
      missed.map(({ text }) => text),
    ),
  ];
  return { success: true, data: { answer: { entries }, notices } };
};
