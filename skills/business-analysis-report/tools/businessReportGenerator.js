// Lays out a report. The model gives only labels and numbers, so a chart is strict JSON that it did not write.
const KINDS = ["bar", "line", "pie"];
const MOST_POINTS = 60;
// SiYuan evaluates a chart as JavaScript and draws some of its text as HTML.
const ACTIVE =
  /[<>\\`]|\/\/|&#?\w+;|(?:https?|file|javascript|data):|(?:url|src|image)\(|image-set|@import|["'].*=|=.*["']/is;
const OPTION_WORDS = ["link", "sublink", "image", "extraCssText", "__proto__", "reg"];

const plain = (value) =>
  String(value ?? "")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[\\`*_[\]<>|#$~={}()^]/g, "\\$&");

/** Takes "1,200" for a number, and nothing that Number() would turn into 0. */
function numberOf(value) {
  const text = String(value).trim();
  return /^-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?$/.test(text) ? Number(text.replaceAll(",", "")) : Number.NaN;
}

function faultOf({ title = "", type, labels, values }) {
  if (!KINDS.includes(type)) return `type must be one of ${KINDS.join(", ")}`;
  if (labels.length === 0 || labels.length > MOST_POINTS) return `it needs 1 to ${MOST_POINTS} labels`;
  if (labels.length !== values.length) return `it has ${labels.length} labels and ${values.length} values`;
  const numbers = values.map(numberOf);
  if (!numbers.every(Number.isFinite)) return "every value must be a number";
  if (type === "pie" && numbers.some((number) => number < 0)) return "a pie cannot show a negative value";
  const isActive = (text) => ACTIVE.test(text) || OPTION_WORDS.includes(text);
  if ([title, ...labels].map(String).some(isActive))
    return "its title and labels must be plain words, with no URL or HTML";
  return "";
}

function drawing({ title = "", type, labels, values }) {
  const [names, numbers] = [labels.map(String), values.map(numberOf)];
  const plot =
    type === "pie"
      ? { series: [{ type, data: names.map((name, index) => ({ name, value: numbers[index] })) }] }
      : { xAxis: { type: "category", data: names }, yAxis: { type: "value" }, series: [{ type, data: numbers }] };
  return `\`\`\`echarts\n${JSON.stringify({ title: { text: title, left: "center" }, tooltip: {}, ...plot })}\n\`\`\``;
}

function table({ title, labels, values }) {
  const length = Math.max(labels.length, values.length);
  const rows = Array.from({ length }, (_, index) => `| ${plain(labels[index])} | ${plain(values[index])} |`);
  return length === 0 ? "" : [`| | ${plain(title)} |`, "| --- | ---: |", ...rows].join("\n");
}

module.exports = async ({ title, summary, findings = [], charts = [], retry = false }) => {
  const checked = charts.map((given) => {
    const chart = { labels: [], values: [], ...given };
    return { chart, fault: faultOf(chart) };
  });
  const errors = checked.flatMap(({ fault }, index) => (fault ? [`chart ${index + 1}: ${fault}`] : []));
  // The tables are there from the first call, so the report is whole even if the model never retries.
  const blocks = [
    `## ${plain(title)}`,
    plain(summary),
    findings.map((finding) => `- ${plain(finding)}`).join("\n"),
    ...checked.map(({ chart, fault }) => (fault ? table(chart) : drawing(chart))),
  ];
  const failed = retry ? "done, with tables for the charts that failed" : "retry";
  const status = errors.length === 0 ? "done" : failed;
  const markdown = blocks.filter(Boolean).join("\n\n");
  return { success: true, data: { status, chartCount: charts.length - errors.length, errors, markdown } };
};

module.exports.description = "Make the report that the user will see.";

// A chart's fields are loose here, so that a bad one reaches faultOf and can still become a table.
module.exports.parameters = {
  type: "object",
  properties: {
    title: { type: "string" },
    summary: { type: "string", description: "The conclusion" },
    findings: { type: "array", items: { type: "string" }, description: "Facts with their figures, then advice" },
    charts: {
      type: "array",
      items: {
        type: "object",
        properties: {
          title: { type: "string" },
          type: { type: "string", description: "bar, line or pie" },
          labels: { type: "array", items: { anyOf: [{ type: "string" }, { type: "number" }] } },
          values: { type: "array", items: { anyOf: [{ type: "number" }, { type: "string" }, { type: "null" }] } },
        },
      },
    },
    retry: { type: "boolean" },
  },
  required: ["title", "summary", "charts"],
};
