// Run inside the page by `inspector bench speed`. Gives lists of milliseconds.
async ([long, wordy]) => {
  const frame = () => new Promise(requestAnimationFrame);
  const rest = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  async function timed(act, isShown) {
    const start = performance.now();
    act();
    while (!isShown()) await frame();
    return performance.now() - start;
  }
  function choose(id) {
    const picker = document.querySelector("select.picker");
    const first = () => document.querySelector("article.message")?.dataset.id;
    const before = first();
    return timed(() => {
      picker.value = id;
      picker.dispatchEvent(new Event("change"));
    }, () => first() && first() !== before);
  }
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const level = () => document.querySelector("mark.active")?.dataset.level;

  const times = { long: [], wordy: [], edit: [] };
  for (let run = 0; run < 3; run++) {
    for (const [name, id] of Object.entries({ wordy, long })) {
      times[name].push(await choose(id));
      await rest(1500);
    }
  }
  await timed(() => press("n"), level);
  for (let run = 0; run < 15; run++) {
    const wanted = level() === "PL3" ? "4" : "3";
    times.edit.push(await timed(() => press(wanted), () => level() === `PL${wanted}`));
    await rest(700);
  }
  return times;
}
