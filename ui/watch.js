let timer;

export default function ({ data, setTriggerValue }) {
  // This is called again whenever the data changes.
  clearInterval(timer);
  const own = (timer = setInterval(async () => {
    // A proxy's own sign-in page is no answer.
    const options = { headers: { "X-Session": data.token }, redirect: "error" };
    const answer = await fetch(data.path, options).catch(() => {});
    const isOutdated = answer?.ok && (await answer.text()) !== data.shown;
    // A run that is under way may be answering a click, which a second run would cut short.
    const isIdle = document.querySelector("[data-test-script-state=notRunning]");
    if (isOutdated && isIdle && own === timer) setTriggerValue("outdated", true);
  }, data.seconds * 1000));
  return () => clearInterval(own);
}
