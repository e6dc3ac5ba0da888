// The scene in the browser's address. A reader's own data stays in this tab's storage; the address names it.

const ADDRESS_INTERVAL = 120; // Browsers throttle faster calls of replaceState.

class Address {
  constructor() {
    this.path = location.pathname;
  }

  // Streamlit changes the address before it takes the old page down.
  get isOurs() {
    return location.pathname === this.path;
  }

  // The link in the address, or null if it names data that this tab does not have.
  read() {
    const { tab, ...link } = Object.fromEntries(new URLSearchParams(location.search));
    if (!tab) return link;
    const [data, rest] = [tab, `${tab}${this.path}`].map((key) => sessionStorage.getItem(`lso-viz:data:${key}`));
    return data && { ...link, ...JSON.parse(rest), data };
  }

  // `secret` lists the parameters to keep out of the address. Returns false if the tab had no room for them.
  keep(link, tab, secret) {
    const { data, ...shown } = link;
    this.shown = shown;
    if (!data) return true;
    const rest = Object.fromEntries(secret.filter((name) => name in link).map((name) => [name, link[name]]));
    for (const name of secret) delete shown[name];
    shown.tab = tab;
    const store = () => {
      sessionStorage.setItem(`lso-viz:data:${tab}`, data);
      sessionStorage.setItem(`lso-viz:data:${tab}${this.path}`, JSON.stringify(rest));
    };
    const makeRoom = () => {
      for (const key of Object.keys(sessionStorage)) if (key.startsWith("lso-viz:data:")) sessionStorage.removeItem(key);
      store();
    };
    return [store, makeRoom].some((attempt) => {
      try {
        return attempt() ?? true;
      } catch {
        return false;
      }
    });
  }

  write(step) {
    clearTimeout(this.timer);
    const wait = (this.written ?? -Infinity) + ADDRESS_INTERVAL - performance.now();
    if (wait > 0) return (this.timer = setTimeout(() => this.write(step), wait));
    if (!this.isOurs) return;
    this.written = performance.now();
    const embedding = [...new URLSearchParams(location.search)].filter(([name]) => name.startsWith("embed"));
    history.replaceState(history.state, "", `?${new URLSearchParams([...Object.entries({ ...this.shown, step }), ...embedding])}`);
  }
}
