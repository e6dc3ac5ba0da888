// The keyboard, and so the clicker.

const KEY_BINDINGS = [
  { keys: ["ArrowRight", "PageDown"], shown: "→  PageDown", does: "Next step", run: (player) => player.forward() },
  { keys: ["ArrowLeft", "PageUp"], shown: "←  PageUp", does: "Previous step", run: (player) => player.back() },
  { keys: ["]"], shown: "]", does: "Next key step", run: (player) => player.jump(player.transport.keySteps.find((index) => index > player.index) ?? player.index) },
  { keys: ["["], shown: "[", does: "Previous key step", run: (player) => player.jump(player.transport.chapterStart(player.index - 1) ?? 0) },
  { keys: ["Home"], shown: "Home", does: "First step", run: (player) => player.jump(0) },
  { keys: ["End"], shown: "End", does: "Last step", run: (player) => player.jump(Infinity) },
  { keys: [" "], shown: "Space", does: "Play or pause", run: (player) => player.transport.toggle() },
  { keys: ["Control+z"], shown: "Ctrl+Z", does: "Undo an edit", run: (player) => player.host.undo?.() },
  { keys: ["?"], shown: "?", does: "This list", run: (player) => showKeys(player) },
];

const TEXT_FIELDS = "textarea, [contenteditable=true], [role=grid], canvas, dialog, input:not([type=range], [type=checkbox], [type=radio], [type=file])";
const ARROW_USERS = "select, input[type=radio], .settings input[type=range], [role=tab], [role=slider], [role=menu], [role=listbox]";
const SPACE_USERS = "button, select, summary, a, [role=button], [role=tab], input:not([type=range])";

function handleKey(player, event) {
  const { target, key } = event;
  const name = event.ctrlKey || event.metaKey ? `Control+${key}` : key;
  const binding = KEY_BINDINGS.find(({ keys }) => keys.includes(name));
  if (key === "Escape") player.gestures.closeMenu();
  if (!binding || event.altKey || !player.walkthrough || target.closest(TEXT_FIELDS)) return;
  if (/^(Arrow|Home|End)/.test(key) && target.closest(ARROW_USERS)) return;
  if (key === " " && target.closest(SPACE_USERS)) return;
  event.preventDefault();
  event.stopPropagation();
  binding.run(player);
}

// A control used with the mouse hands the keys back, so that the clicker goes on stepping.
function releaseFocusAfterPointer(root) {
  let byPointer = false;
  root.addEventListener("pointerdown", () => (byPointer = true), true);
  root.addEventListener("keydown", () => (byPointer = false), true);
  root.addEventListener("change", ({ target }) => byPointer && target.blur());
  root.addEventListener("click", ({ target }) => byPointer && target.closest("button")?.blur());
}

function showKeys(player) {
  const rows = KEY_BINDINGS.map(({ shown, does }) => el("tr", {}, el("th", {}, el("kbd", {}, shown)), el("td", {}, does)));
  openDialog(player.root, "Keys", el("table", {}, rows));
}
