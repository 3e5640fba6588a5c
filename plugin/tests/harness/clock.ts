// A moved clock for a window. Playwright's does not reach workers, so each request to the engine is given the page's time.
import { expect, type Page } from "@playwright/test";
import type { SiYuan } from "./siyuan";

interface Watched {
  /** The routes that the window has asked the engine for. */
  asked: string[];
  /** How many looks for due runs have ended. */
  looks: number;
}

function passTimeOn() {
  const watched: Watched = { asked: [], looks: 0 };
  Object.assign(window, { watched });
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message, ...rest) {
    if (message?.type === "request") {
      const now = new Date();
      const ahead = -now.getTimezoneOffset();
      const offset = `${ahead < 0 ? "-" : "+"}${new Date(Math.abs(ahead) * 60_000).toISOString().slice(11, 16)}`;
      const body = JSON.parse(message.body);
      body.environment.now = now.toLocaleString("sv").replace(" ", "T") + offset;
      message.body = JSON.stringify(body);
      watched.asked.push(message.route);
      const count = ({ data }) => {
        if (data.type !== "end") return;
        watched.looks++;
        this.removeEventListener("message", count);
      };
      if (message.route === "automations/due") this.addEventListener("message", count);
    }
    post.call(this, message, ...rest);
  };
}

export class Clock {
  private constructor(private readonly page: Page) {}

  /** Reloads the window. Its time goes on from there. */
  static async of(siyuan: SiYuan, time: string | number = Date.now()) {
    const { page } = siyuan;
    await siyuan.reload(async () => {
      await page.context().clock.install({ time });
      await page.context().addInitScript(passTimeOn);
    });
    return new Clock(page);
  }

  /** As after sleep, or a change of the system's time: no timer has fired meanwhile. */
  set(time: string | number) {
    return this.page.clock.setSystemTime(time);
  }

  /** Each timer that falls in this time fires once. */
  skip(seconds: number) {
    return this.page.clock.fastForward(seconds * 1000);
  }

  watched() {
    return this.page.evaluate(() => (window as unknown as { watched: Watched }).watched);
  }

  /** Lets time pass quickly until the window has looked for due runs once more. */
  async untilLook(earlier?: number) {
    const looks = ({ asked }: Watched) => asked.filter((route) => route === "automations/due").length;
    const before = earlier ?? (await this.watched()).looks;
    const hurry = async () => {
      const watched = await this.watched();
      if (looks(watched) === before) await this.skip(31);
      return watched.looks;
    };
    await expect.poll(hurry, { intervals: [200], timeout: 60_000 }).toBeGreaterThan(before);
  }

  /** The look that follows a start, or the first automation. It may be over already. */
  untilFirstLook() {
    return this.untilLook(0);
  }

  /** Lets some minutes pass quickly, and returns what the engine was asked about automations in them. */
  async pass(minutes: number) {
    const before = (await this.watched()).asked.length;
    for (let half = 0; half < 2 * minutes; half++) {
      await this.skip(30);
      await this.page.waitForTimeout(100);
    }
    return (await this.watched()).asked.slice(before).filter((route) => route.startsWith("automations/"));
  }
}
