// What the pictures show, in each language.
import type { Todo } from "../../../web/tests/todos";

interface Meeting {
  title: string;
  lines: string[];
  todos: Todo[];
}

export interface Jobs {
  language: "en" | "zh-CN";
  /** Ends each file's name. */
  suffix: string;
  database: string;
  meetings: [Meeting, Meeting];
  /** A line for each day from Monday, by the status that the model gives it. */
  week: Record<string, string>;
  report: string;
  draft: { title: string; text: string; polished: string };
  asking: { title: string; notes: Record<string, string>; question: string; answer: string };
}

export const JOBS: Jobs[] = [
  {
    language: "en",
    suffix: "",
    database: "Tasks",
    meetings: [
      {
        title: "Site meeting 2026-12-07",
        lines: ["Nora will paint the fence by Thursday.", "Ivan has to replace the gate lock tomorrow, it is urgent."],
        todos: [
          ["paint the fence", "fence", { owner: "Nora", deadline: "by Thursday" }],
          ["replace the gate lock", "lock", { owner: "Ivan", deadline: "tomorrow", urgency: "urgent" }],
        ],
      },
      {
        title: "Site meeting 2026-12-14",
        lines: [
          "Paula will order gravel by next Tuesday.",
          "Because of the rain, painting the fence moves to Thursday.",
          "The gate lock has been replaced.",
        ],
        todos: [
          ["order gravel", "gravel", { owner: "Paula", deadline: "by next Tuesday" }],
          ["paint the fence", "fence", { deadline: "Thursday" }],
          ["replace the gate lock", "lock", { status: "done" }],
        ],
      },
    ],
    week: {
      done: "Shipped the refund API",
      doing: "The billing script is half written",
      blocked: "No test account yet, so integration is stuck",
      next: "Run the load test next week",
    },
    report: "My week",
    draft: {
      title: "Release note",
      text: "The new checkout **go live** on 20 June.\n\nPlease check you're orders once more before than.",
      polished: "The new checkout **goes live** on 20 June.\n\nPlease check your orders once more before then.",
    },
    asking: {
      title: "Payments",
      notes: {
        "2026-03-02 Weekly sync": "The payment timeout is set to 30 seconds.",
        "2026-06-01 Weekly sync": "We decided to raise the payment timeout to 60 seconds.",
      },
      question: "What did we decide about the payment timeout?",
      answer: "The payment timeout was raised to 60 seconds [1]. It was 30 seconds before [2].",
    },
  },
  {
    language: "zh-CN",
    suffix: "-zh",
    database: "团队任务",
    meetings: [
      {
        title: "工地例会 2026-12-07",
        lines: ["方圆负责粉刷围墙，周四前完成。", "江海明天更换门锁，很紧急。"],
        todos: [
          ["粉刷围墙", "围墙", { owner: "方圆", deadline: "周四前" }],
          ["更换门锁", "门锁", { owner: "江海", deadline: "明天", urgency: "紧急" }],
        ],
      },
      {
        title: "工地例会 2026-12-14",
        lines: ["安然负责订购碎石，下周二前。", "因为下雨，粉刷围墙推迟到周四。", "门锁已经更换完成。"],
        todos: [
          ["订购碎石", "碎石", { owner: "安然", deadline: "下周二前" }],
          ["粉刷围墙", "围墙", { deadline: "周四" }],
          ["更换门锁", "门锁", { status: "done" }],
        ],
      },
    ],
    week: {
      done: "退款接口上线了",
      doing: "对账脚本写了一半",
      blocked: "测试账号还没批下来，联调卡住了",
      next: "下周做压测",
    },
    report: "我的一周",
    draft: {
      title: "上线通知",
      text: "接口**以经**联调完了，新版收银台6月20日上线。\n\n请大家在周五前在检查一遍自己的订单。",
      polished: "接口**已经**联调完了，新版收银台6月20日上线。\n\n请大家在周五前再检查一遍自己的订单。",
    },
    asking: {
      title: "支付项目",
      notes: { "2026-03-02 周会": "支付超时定为 30 秒。", "2026-06-01 周会": "支付超时改为 60 秒，李四拍板。" },
      question: "支付超时最后怎么定的？",
      answer: "支付超时改为 60 秒[1]，此前是 30 秒[2]。",
    },
  },
];
