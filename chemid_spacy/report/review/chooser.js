// A dialog to type in and choose from. `search` gives a `note` and `rows` for what is typed.
// A row has `content` and `act`, and perhaps an `extra` button. Enter takes the first row
// that need not be a `deliberate` choice. `prepare` may fetch more for `search` to find.

const MAX_CHOICES = 30;
const TYPING_PAUSE = 150;

function openChooser({ title, hint, search, prepare }) {
  const [dialog, input] = [byId("chooser"), byId("chooser-query")];
  const take = (act) => () => {
    dialog.close();
    act();
  };
  const show = () => {
    const found = search(input.value.trim());
    fill(byId("chooser-note"), found.note).className = found.refused ? "refused" : "";
    input.ariaInvalid = Boolean(found.refused);
    const ready = found.rows.findIndex(({ deliberate }) => !deliberate);
    fill(
      byId("chooser-rows"),
      found.rows.map(({ content, act, extra, pinned }, index) =>
        element(
          "li",
          { className: pinned ? "pinned" : "" },
          button(content, take(act), { className: index === ready ? "choice ready" : "choice" }),
          extra && button(extra.label, take(extra.act), { title: extra.title }),
        ),
      ),
    );
  };
  const oninput = () => {
    show();
    const query = input.value.trim();
    const isCurrent = () =>
      dialog.open && input.oninput === oninput && input.value.trim() === query;
    if (prepare)
      setTimeout(async () => {
        if (isCurrent()) await prepare(query);
        // Once the reader is among the rows, they must stay as they are.
        if (isCurrent() && document.activeElement === input) show();
      }, TYPING_PAUSE);
  };
  Object.assign(input, { value: "", placeholder: hint, ariaLabel: hint, oninput });
  dialog.onkeydown = (event) => {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (direction) moveFocus([input, ...dialog.querySelectorAll(".choice")], direction);
    else if (event.key === "Enter" && event.target === input)
      dialog.querySelector(".ready")?.click();
    else return;
    event.preventDefault();
  };
  byId("chooser-title").textContent = title;
  oninput();
  dialog.showModal();
  input.focus();
}
