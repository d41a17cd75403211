// The header's save controls, and the dialog that lists every correction.

function showTray() {
  const unsaved = hasUnsaved();
  byId("open-tray").textContent = `Corrections (${corrections.size})`;
  byId("save-state").textContent = unsaved ? "Unsaved changes" : savedFile && "Saved";
  byId("save-state").classList.toggle("unsaved", unsaved);
  byId("save").disabled = !unsaved && !corrections.size;
  byId("discard").disabled = !corrections.size;
  const rows = [...corrections.values()].map(correctionRow);
  fill(byId("tray-rows"), rows.length ? rows : element("li", { className: "empty" }, "None yet."));
}

function correctionRow(correction) {
  const { name } = correction;
  const change = element("div", {}, `“${name}” · `, describeCorrection(correction));
  const summary = element("div", {}, change, small(describeUses(name)));
  return element("li", {}, summary, button("Undo", () => undo(name)));
}

byId("save").onclick = saveCorrections;
byId("open-tray").onclick = () => byId("tray").showModal();
byId("discard").onclick = () => {
  if (!confirm(`Discard ${counted(corrections.size, "correction")}?`)) return;
  correctionsChanged(() => {
    corrections.clear();
    savedFile = "";
  });
};
addEventListener("corrections", showTray);
