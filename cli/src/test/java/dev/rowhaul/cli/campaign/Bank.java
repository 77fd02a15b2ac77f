package dev.rowhaul.cli.campaign;

import dev.rowhaul.testing.TestDatabase;
import java.sql.Connection;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Seeded writers that move money between a source's accounts. Transfers are numbered in the order of their commits, and
 * stamp their accounts with that number, so a copy tells which moment it shows and the ledger what was true then.
 */
final class Bank implements AutoCloseable {
    static final String ACCOUNTS = "SELECT id, balance, stamp, filler FROM ";
    static final String LEDGER = "SELECT id, payer, payee, amount, sign FROM ";
    static final String TABLES_DISAGREE =
            "SELECT max(stamp) FROM bank.accounts HAVING max(stamp) <> (SELECT count(*) FROM bank.ledger)";

    private static final int OPENING_BALANCE = 100;

    /** Most transfers are among these few, so that a batch changes the same key several times. */
    private static final int BUSY_ACCOUNTS = 20;

    record Account(int id, int balance, int stamp) {
        String filler() {
            return (String.valueOf(10_000_000 + Math.abs(id)).substring(1) + " ").repeat(50);
        }

        String row() {
            return id + "|" + balance + "|" + stamp + "|" + filler();
        }
    }

    private final TestDatabase source;
    private final int size;
    private final boolean keysChange;
    private final List<Clerk> writers;

    /** @param keysChange whether an account's id may turn negative and back */
    Bank(TestDatabase source, int size, Duration pause, boolean keysChange, long seed) {
        this.source = source;
        this.size = size;
        this.keysChange = keysChange;
        source.execute("""
                CREATE TABLE accounts (id int PRIMARY KEY, balance int NOT NULL, stamp int NOT NULL, filler text);
                CREATE TABLE ledger (id int PRIMARY KEY, payer int, payee int, amount int, sign int);
                INSERT INTO ledger VALUES (1, 0, 1, 0, 1);
                INSERT INTO accounts VALUES\s"""
                + IntStream.range(0, size)
                        .mapToObj(id -> "(" + id + ", " + OPENING_BALANCE + ", " + (id <= 1 ? 1 : 0)
                                + ", REPEAT(CONCAT(LPAD('" + id + "', 7, '0'), ' '), 50))")
                        .collect(Collectors.joining(", ")));
        // An error is a server that restarts, or a transaction that was chosen to end a deadlock.
        writers = new Random(seed)
                .longs(2)
                .mapToObj(Random::new)
                .map(random -> new Clerk(source, pause, connection -> transfer(connection, random), error -> {}))
                .toList();
    }

    /** A query that finds a row if money is missing from a copy of the accounts, or too much. */
    String wrongTotal(String copy) {
        return "SELECT count(*), sum(balance) FROM " + copy + " HAVING (count(*), sum(balance)) IS DISTINCT FROM ("
                + size + ", " + size * OPENING_BALANCE + ")";
    }

    /** The number of the latest transfer. */
    int now() {
        return Integer.parseInt(source.value("SELECT max(id) FROM ledger"));
    }

    List<String> ledgerAt(int moment) {
        return source.rows(LEDGER + "ledger WHERE id <= " + moment + " ORDER BY id");
    }

    List<Account> accountsAt(int moment) {
        return replay(moment, (payer, payee) -> {});
    }

    /** @param each is told what each transfer made of its two accounts */
    List<Account> replay(int moment, BiConsumer<Account, Account> each) {
        Account[] accounts = new Account[size];
        Arrays.setAll(accounts, id -> new Account(id, OPENING_BALANCE, 0));
        for (String row : ledgerAt(moment)) {
            int[] entry =
                    Arrays.stream(row.split("\\|")).mapToInt(Integer::parseInt).toArray();
            int number = entry[0];
            int payer = entry[1];
            int payee = entry[2];
            int amount = entry[3];
            accounts[payer] = new Account(payer, accounts[payer].balance() - amount, number);
            accounts[payee] = new Account(accounts[payee].id() * entry[4], accounts[payee].balance() + amount, number);
            each.accept(accounts[payer], accounts[payee]);
        }
        return List.of(accounts);
    }

    /** Stops the writers. */
    @Override
    public void close() {
        writers.forEach(Clerk::close);
    }

    private void transfer(Connection connection, Random random) {
        int payer = random.nextInt(BUSY_ACCOUNTS);
        int payee = BUSY_ACCOUNTS + random.nextInt(random.nextBoolean() ? BUSY_ACCOUNTS : size - BUSY_ACCOUNTS);
        int amount = 1 + random.nextInt(50);
        int sign = keysChange && random.nextInt(5) == 0 ? -1 : 1;
        source.rows(connection, "BEGIN; UPDATE accounts SET balance = balance - " + amount + " WHERE id = " + payer);
        // Only the payer is locked out here, and no payer is a payee, so this monitor cannot deadlock with a row.
        synchronized (this) {
            String number =
                    source.rows(connection, "SELECT max(id) + 1 FROM ledger").get(0);
            source.rows(
                    connection,
                    "UPDATE accounts SET stamp = " + number + " WHERE id = " + payer
                            + "; UPDATE accounts SET stamp = " + number + ", balance = balance + " + amount
                            + ", id = id * " + sign + " WHERE id IN (" + payee + ", -" + payee + ");"
                            + " INSERT INTO ledger VALUES (" + number + ", " + payer + ", " + payee + ", " + amount
                            + ", " + sign + "); "
                            + (random.nextInt(10) == 0 ? "ROLLBACK" : "COMMIT"));
        }
    }
}
