import { type Browser, chromium } from 'playwright-core';
import { SitewalkError } from '../errors.js';

/** A second --disable-features replaces Playwright's, so this list also has those of its own that matter here. */
const DISABLED_FEATURES = [
  // They would change or drop the requests that we answer.
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  'AvoidCorsURLLoaderRestartOnRedirect',
  // It holds back a new page's animation frames.
  'PaintHolding',
  // It looks for devices on the local network.
  'MediaRouter',
  'OptimizationHints',
  // A spare process suits one context only, so with several tabs every page would start one and discard another.
  'SpareRendererForSitePerProcess',
  // It builds a new frame for every page.
  'RenderDocument',
  // Each is a web page of its own in every window.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
];

const FLAGS = [
  `--disable-features=${DISABLED_FEATURES.join(',')}`,
  // Every request goes through our own client, so the browser is left with no way out.
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--no-proxy-server',
  '--disable-quic',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  // Nobody looks at the pages.
  '--blink-settings=imagesEnabled=false',
  '--disable-gpu',
];
/** What Chrome prints, and Playwright's rewording of it. */
const NO_SANDBOX = /no usable sandbox|sandboxing failed|suid sandbox|namespace/i;

/** Starts a browser. It is driven through a pipe, and ends when that closes, so it cannot outlive us. */
export async function launch(executablePath: string): Promise<Browser> {
  try {
    return await chromium.launch({
      executablePath,
      args: FLAGS,
      ignoreDefaultArgs: ['--disable-popup-blocking'],
      // Chrome refuses to start its sandbox as root.
      chromiumSandbox: process.getuid?.() !== 0,
      // Signals are the caller's to handle.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (cause) {
    const problem = NO_SANDBOX.test((cause as Error).message)
      ? 'its sandbox cannot run here; allow user namespaces, or install the browser’s sandbox package'
      : 'it did not come up; name a working Chrome, Chromium or Edge with --browser';
    throw new SitewalkError('input', `Cannot start ${executablePath}, as ${problem}.`, { cause });
  }
}
