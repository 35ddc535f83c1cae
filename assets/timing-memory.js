// Run by `inspector bench speed` inside a page that has not yet shown the Memory tab. Gives milliseconds.
/** @param {number} conversation */
async (conversation) => {
  /** @param {() => unknown} isSo */
  async function until(isSo) {
    while (!isSo()) await new Promise(requestAnimationFrame);
    return performance.now();
  }
  const first = () => document.querySelector("article.message")?.getAttribute("data-id");
  const [picker, before] = [/** @type {HTMLSelectElement} */ (document.querySelector("select.picker")), first()];
  if (picker.value !== String(conversation)) {
    picker.value = String(conversation);
    picker.dispatchEvent(new Event("change"));
    await until(() => first() && first() !== before);
  }
  await new Promise((resolve) => setTimeout(resolve, 1500));

  const start = performance.now();
  /** @type {HTMLElement} */ (document.querySelector("#tabs [role=tab][data-tab-id=memory]")).click();
  const topics = (await until(() => document.querySelector("#memory-panel [data-topic]"))) - start;
  return { topics, graph: (await until(() => document.querySelector("#memory-panel .graph .annotation"))) - start };
};
