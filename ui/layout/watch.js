// By the place on the page, as an old watch may outlast the start of a new one.
const timers = new WeakMap();

export default function ({ data, parentElement, setTriggerValue }) {
  async function ask() {
    // A proxy's own sign-in page is no answer.
    const options = { headers: { "X-Session": data.token }, redirect: "error" };
    const answer = await fetch(data.path, options).catch(() => {});
    const isOutdated = answer?.ok && (await answer.text()) !== data.shown;
    // A run that is under way may be answering a click, which a second run would cut short.
    const isIdle = document.querySelector("[data-test-script-state=notRunning]");
    if (isOutdated && isIdle && timers.get(parentElement) === timer) {
      setTriggerValue("outdated", true);
    }
  }

  // This is called again whenever the data changes.
  clearInterval(timers.get(parentElement));
  const timer = setInterval(ask, data.seconds * 1000);
  timers.set(parentElement, timer);
  return () => clearInterval(timer);
}
