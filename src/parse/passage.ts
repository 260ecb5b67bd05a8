import { TextBuffer, type UnitReader } from './html/text-buffer.js';

/** Text that lies in pieces. Joining them would cost more than all that is done with them. */
export interface Passage {
  source: TextBuffer;
  /** Where each piece starts and ends in `source`. */
  spans: number[];
}

export const passageOf = (text: string): Passage => ({ source: new TextBuffer(text), spans: [0, text.length] });

export function feed<Reader extends UnitReader>(reader: Reader, { source, spans }: Passage): Reader {
  for (let index = 0; index < spans.length; index += 2)
    source.feed(reader, spans[index] as number, spans[index + 1] as number);
  return reader;
}

export function joined({ source, spans }: Passage): string {
  let text = '';
  for (let index = 0; index < spans.length; index += 2) text += source.text.slice(spans[index], spans[index + 1]);
  return text;
}
