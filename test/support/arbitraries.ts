import fc from 'fast-check';

export const SEEDED = { seed: Number(process.env.PROPERTY_SEED ?? 20_240_501) };

/** Text made of these pieces, with a little of anything else. */
export const madeOf = (pieces, maxLength) =>
  fc
    .array(
      fc.oneof(
        { weight: 12, arbitrary: fc.constantFrom(...pieces) },
        { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 2 }) },
      ),
      { maxLength, size: 'max' },
    )
    .map((parts) => parts.join(''));

const URL_PIECES =
  String.raw`/ / / ../ ./ . .. a b x.html ? & = ; # % %2e %2F %41 %c3%a9 %25 é [ ] | ^ ' " < \ : @ * $ { ~ //`.split(
    ' ',
  );
const DROPPED = [
  'utm_source=a',
  'order=desc',
  ';jsessionid=1',
  'C=N;O=D',
  '(S(aaaaaaaaaaaaaaaaaaaaaaaa))',
  'https://example.com/',
  'https:',
  ' ',
  '\t',
];

export const hrefs = madeOf([...URL_PIECES, ...DROPPED], 8);
