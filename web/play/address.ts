/** The position is the address's fragment, as in play.html#4453. */

export function readAddress(): string {
  // No game is this long, so the engine still finds the first fault.
  return location.hash.slice(1, 200);
}

export function writeAddress(position: string): void {
  if (position !== location.hash.slice(1)) {
    const address = new URL(location.href);
    address.hash = position;
    try {
      history.replaceState(null, "", address);
    } catch {
      // Safari refuses many changes in a short time. The next one catches up.
    }
  }
}
