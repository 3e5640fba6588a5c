// Words what a review changed, for the card.

const MOST_NAMED = 5;

/** A notice that names the first few texts, or none if there are no texts. @param {string} en @param {string} zh @param {string[]} texts */
function noticeOf(en, zh, texts) {
  if (texts.length === 0) return [];
  const quoted = texts.slice(0, MOST_NAMED).map((text) => `“${[...text].slice(0, 40).join("")}”`);
  const names = quoted.join(" ") + (texts.length > MOST_NAMED ? " …" : "");
  return [{ en: `${en} (${texts.length}): ${names}`, zh: `${zh}（${texts.length} 项）：${names}` }];
}

module.exports = { noticeOf };
