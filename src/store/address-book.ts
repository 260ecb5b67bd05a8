import { type Address, type AddressList, END } from '../url/address.js';
import type { Id } from './answer.js';
import type { Database } from './database.js';
import { StringTable } from './string-table.js';

const PAGE_SIZE = 10_000;

/** Gives each address an integer id. Every link is looked up here, so it is held in memory. */
export class AddressBook {
  readonly #db: Database;
  readonly #table = new StringTable();
  #saved: number;

  constructor(db: Database) {
    this.#db = db;
    const page =
      'SELECT json_group_array(address) FROM (SELECT address FROM addresses WHERE id >= ? ORDER BY id LIMIT ?)';
    for (let full = true; full; ) {
      const addresses: Address[] = JSON.parse(db.row<[string]>(page, [this.size, PAGE_SIZE])?.[0] ?? '[]');
      for (const address of addresses) this.#table.numberOf(address, true);
      full = addresses.length === PAGE_SIZE;
    }
    this.#saved = this.size;
  }

  get size(): number {
    return this.#table.size;
  }

  address(id: Id): Address {
    return this.#table.get(id);
  }

  /** Orders ids by their addresses. */
  readonly compare = (a: Id, b: Id): number => this.#table.compare(a, b);

  find(address: Address): Id | undefined {
    return this.#table.numberOf(address, false);
  }

  /** The id of an address, which is added if it is new. */
  id(address: Address): Id {
    return this.#table.numberOf(address, true) as Id;
  }

  /** The same for many. */
  ids(list: AddressList): Id[] {
    return list === '' ? [] : this.#table.numbersOf(list, END);
  }

  save(): void {
    if (this.#saved === this.size) return;
    const added = Array.from({ length: this.size - this.#saved }, (_, index) => this.address(this.#saved + index));
    this.#db.run('INSERT INTO addresses SELECT ? + key, value FROM json_each(?)', [this.#saved, JSON.stringify(added)]);
    this.#saved = this.size;
  }
}
