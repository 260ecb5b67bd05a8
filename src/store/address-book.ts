import { type Address, detached } from '../url/address.js';
import type { Id } from './answer.js';
import type { Database } from './database.js';

const PAGE_SIZE = 10_000;

/** Gives each address an integer id. Every link is looked up here, so it is held in memory. */
export class AddressBook {
  readonly #db: Database;
  readonly #addresses: Address[] = [];
  readonly #ids = new Map<Address, Id>();
  #saved: number;

  constructor(db: Database) {
    this.#db = db;
    const page =
      'SELECT json_group_array(address) FROM (SELECT address FROM addresses WHERE id >= ? ORDER BY id LIMIT ?)';
    for (let full = true; full; ) {
      const addresses: Address[] = JSON.parse(db.row<[string]>(page, [this.size, PAGE_SIZE])?.[0] ?? '[]');
      for (const address of addresses) this.#add(address);
      full = addresses.length === PAGE_SIZE;
    }
    this.#saved = this.size;
  }

  get size(): number {
    return this.#addresses.length;
  }

  address(id: Id): Address {
    return this.#addresses[id] as Address;
  }

  find(address: Address): Id | undefined {
    return this.#ids.get(address);
  }

  /** The id of an address, which is added if it is new. */
  id(address: Address): Id {
    return this.#ids.get(address) ?? this.#add(detached(address));
  }

  save(): void {
    if (this.#saved === this.size) return;
    const added = JSON.stringify(this.#addresses.slice(this.#saved));
    this.#db.run('INSERT INTO addresses SELECT ? + key, value FROM json_each(?)', [this.#saved, added]);
    this.#saved = this.size;
  }

  #add(address: Address): Id {
    this.#ids.set(address, this.size);
    return this.#addresses.push(address) - 1;
  }
}
