// The bar that stays in view: the total, what Python is doing, and the page's main buttons.

import { button, element, NOT_MATHEMATICS, show } from "./dom";
import type { Progress } from "./marks";
import type { Trouble } from "./storage";

const TROUBLES: Record<Trouble, string> = {
  refused: "This browser does not let the page save your work.",
  full: "This browser's storage is full, so your latest work is not saved.",
  newer:
    "Your saved work is from a newer edition of the book, and this page cannot save. Reload it.",
};

const PATIENCE_MS = 8000;

export class Bar {
  readonly dom: HTMLElement;
  private readonly total = element("b", { "data-total": "" });
  private readonly meter = element("progress", { "aria-hidden": "true" });
  private readonly activity = element("span", { class: "lab-activity" });
  private readonly alert = element("p", { class: "lab-alert", role: "alert" });
  private readonly stop: HTMLButtonElement;
  private loading = "";
  private isBusy = false;
  private isSlow = false;
  private patience = 0;
  private isDoubtful = false;

  constructor(actions: Record<"checkAll" | "stop" | "download", () => void>) {
    this.stop = button("Stop", actions.stop);
    const download = button("Download", actions.download);
    download.append(element("span", { class: "lab-wide" }, " my notebook"));
    const buttons = [button("Check all", actions.checkAll, "main"), this.stop, download];
    this.dom = element(
      "div",
      { class: `lab-bar ${NOT_MATHEMATICS}`, role: "region", "aria-label": "Your total" },
      this.alert,
      element("div", { class: "lab-total" }, this.total, this.activity),
      element("div", { class: "lab-buttons" }, ...buttons),
      this.meter,
    );
    this.draw();
  }

  setTotal({ score, most }: Progress, isDoubtful: boolean) {
    this.total.textContent = `${score} of ${most} points`;
    Object.assign(this.meter, { max: most, value: score });
    this.isDoubtful = isDoubtful;
    this.draw();
  }

  setBusy(isBusy: boolean) {
    this.isBusy = isBusy;
    this.isSlow = false;
    clearTimeout(this.patience);
    this.patience = window.setTimeout(() => {
      this.isSlow = true;
      this.draw();
    }, PATIENCE_MS);
    this.draw();
  }

  setLoading(what?: string, share = 0) {
    const step = share < 1 ? `Loading ${what}: ${Math.floor(100 * share)}%` : `Starting ${what}…`;
    this.loading = what ? step : "";
    this.draw();
  }

  setTrouble(trouble?: Trouble) {
    const advice = " Download your notebook before you leave this page.";
    show(this.alert, trouble, () => [trouble && TROUBLES[trouble] + advice]);
  }

  private draw() {
    const busy = this.isSlow ? "Still running…" : "Running…";
    const idle = this.isDoubtful ? "may be out of date" : "";
    this.activity.textContent = this.loading || (this.isBusy ? busy : idle);
    this.stop.disabled = !this.isBusy;
    this.dom.setAttribute("aria-busy", `${this.isBusy}`);
  }
}
