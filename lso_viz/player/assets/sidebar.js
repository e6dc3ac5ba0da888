// Beside the picture: the pseudocode, the live check and, at the end, the exact statement.

class Sidebar {
  constructor(player) {
    this.player = player;
    this.pseudocode = el("ol.pseudocode", { "aria-label": "Pseudocode" });
    this.statement = el("section.statement", { "aria-label": "Statement" });
    this.check = el("section.check", { "aria-label": "Live check" });
    this.hint = el("section.hint");
    this.closing = el("section.closing");
    const theory = el("div.theory", {}, this.pseudocode, this.statement);
    const foot = el("div.foot", {}, player.predictions.node, this.closing, this.hint);
    this.node = el("div.sidebar", {}, theory, this.check, player.controls.node, foot);
  }

  load({ pseudocode, statement, paper, next, check, note }, hint) {
    const indented = (line) => el("li", { style: `--indent:${line.search(/\S/) / 2}` }, line.trim());
    this.pseudocode.replaceChildren(...pseudocode.map(indented));
    // The statement is the lesson's own HTML and MathML; no reader's text gets into it.
    this.statement.replaceChildren(el("p", { innerHTML: statement }));
    const onward = next && this.player.host.linkTo?.(next.name);
    this.closing.replaceChildren(el("p", {}, el("cite", {}, paper)), onward ? el("a.onward", onward, `Next: ${next.title} →`) : "");
    this.hint.replaceChildren(...[note, hint].filter(Boolean).map((words) => el("p", {}, words)));
    this.check.classList.toggle("failed", !check.passed);
    const verdict = el("b", {}, check.passed ? "✓ Live check holds" : "✗ Live check fails");
    this.check.replaceChildren(
      el("header", {}, verdict, button("Show", () => this.player.jump(check.step), { className: "quiet", "aria-label": "Show the worst case" })),
      el("p", {}, check.claim),
      el("dl", {}, el("dt", {}, "Bound"), el("dd", {}, check.bound), el("dt", {}, "Measured"), el("dd", {}, check.measured)),
    );
  }

  show(step, isLast) {
    [...this.pseudocode.children].forEach((item, index) => (item.ariaCurrent = index + 1 === step.line ? "step" : null));
    this.node.classList.toggle("last", isLast);
    this.closing.hidden = !isLast;
    this.hint.hidden = isLast || !this.player.predictions.node.hidden;
  }
}
