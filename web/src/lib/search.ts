import { useState } from "react";
import { useSearchParams } from "react-router";

/** State kept in the address's query, so that it can be shared. The fallback is left out of the address. */
export function useSearchValue(name: string, fallback = ""): [string, (value: string) => void] {
  const [search, setSearch] = useSearchParams();
  const inAddress = search.get(name) ?? fallback;
  // The router updates the address a moment later, and a text box that lags behind its keys loses them.
  const [state, setState] = useState({ inAddress, value: inAddress });
  if (state.inAddress !== inAddress) setState({ inAddress, value: inAddress });

  function set(value: string) {
    setState({ inAddress, value });
    const next = new URLSearchParams(location.search);
    if (value === fallback) next.delete(name);
    else next.set(name, value);
    setSearch(next, { replace: true, preventScrollReset: true, flushSync: true });
  }
  return [state.value, set];
}
