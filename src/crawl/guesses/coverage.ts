import type { Control } from '../../parse/leads.js';
import { EFFECT } from '../../parse/script/scan.js';
import type { UrlId } from '../../store/fetch-record.js';

export type UnfollowedKind = Exclude<Control['kind'], 'script'> | 'script-file' | 'guess';

export interface Tally {
  /** What tells one control from another, so that a search box on every page counts once. */
  controls: Set<number | string>;
  example: UrlId;
}

/** Counts the controls that could not be followed. */
export class Coverage {
  readonly tallies = new Map<UnfollowedKind, Tally>();

  add(kind: UnfollowedKind, control: number | string, page: UrlId): void {
    const tally = this.tallies.get(kind) ?? { controls: new Set(), example: page };
    this.tallies.set(kind, tally);
    tally.controls.add(control);
  }

  /** `effects` is what the functions that the control calls do. One that only changes the page hides nothing. */
  addControl({ kind, hash }: Control, effects: number, page: UrlId): void {
    if (kind !== 'script') this.add(kind, hash, page);
    else if (effects & EFFECT.submits) this.add('postback', hash, page);
    else if (effects & EFFECT.computesAddress && !(effects & EFFECT.asks)) this.add('computed', hash, page);
  }
}
