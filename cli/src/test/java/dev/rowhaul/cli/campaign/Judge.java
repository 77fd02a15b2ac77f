package dev.rowhaul.cli.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.cli.campaign.Bank.Account;
import dev.rowhaul.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Compares copies with the bank row by row, by plain JDBC. A moment is a transfer's number, and 0 is before any copy. */
final class Judge implements AutoCloseable {
    private final Bank bank;
    private final TestDatabase target;
    private final Connection connection;
    private final Map<String, Integer> moments = new HashMap<>();

    Judge(Bank bank, TestDatabase target) {
        this.bank = bank;
        this.target = target;
        this.connection = target.connect();
    }

    /** The copy must be the accounts of one moment, and of none before the last one seen. Returns that moment. */
    int accounts() {
        List<String> copy = read(Bank.ACCOUNTS, "bank.accounts");
        int moment = highest(copy, 2);
        if (moment > 0 || !copy.isEmpty()) {
            same(
                    "bank.accounts at " + moment,
                    copy,
                    bank.accountsAt(moment).stream().map(Account::row).toList());
        }
        return advance("bank.accounts", moment);
    }

    /** The same for a copy of the ledger. */
    int ledger(String table) {
        List<String> copy = read(Bank.LEDGER, table);
        int moment = highest(copy, 0);
        same(table + " at " + moment, copy, bank.ledgerAt(moment));
        return advance(table, moment);
    }

    /** Each row must be what its account once was. */
    void eachAccount() {
        List<String> copy = read(Bank.ACCOUNTS, "bank.accounts");
        Set<String> versions = new HashSet<>();
        bank.accountsAt(0).forEach(account -> versions.add(account.row()));
        bank.replay(bank.now(), (payer, payee) -> versions.addAll(List.of(payer.row(), payee.row())));
        same(
                "bank.accounts",
                copy,
                copy.stream().filter(versions::contains).distinct().toList());
    }

    /** Once the writers have stopped, the ledger need not be trusted. */
    void equalsTheSource(TestDatabase source, String select, String table, String copy) {
        same(copy, read(select, copy), source.rows(select + table));
    }

    /** False while the table does not exist. */
    boolean holds(String table, String aggregate) {
        return read("SELECT " + aggregate + " FROM ", table).contains("t");
    }

    /** The copies were dropped on purpose. */
    void forget() {
        moments.clear();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private int advance(String table, int moment) {
        assertThat(moment).as("the moment that %s shows", table).isGreaterThanOrEqualTo(moments.getOrDefault(table, 0));
        moments.put(table, moment);
        return moment;
    }

    private List<String> read(String select, String table) {
        return target.rows(connection, "SELECT to_regclass('" + table + "')").contains("NULL")
                ? List.of()
                : target.rows(connection, select + table);
    }

    private static int highest(List<String> rows, int column) {
        return rows.stream()
                .mapToInt(row -> Integer.parseInt(row.split("\\|")[column]))
                .max()
                .orElse(0);
    }

    private static void same(String what, List<String> copy, List<String> expected) {
        Set<String> lost = new HashSet<>(expected);
        List<String> wrong = new ArrayList<>();
        for (String row : copy) {
            if (!lost.remove(row)) {
                wrong.add(row);
            }
        }
        if (!lost.isEmpty() || !wrong.isEmpty()) {
            throw new AssertionError(
                    what + " lacks " + sample(List.copyOf(lost)) + " and has wrong or doubled " + sample(wrong));
        }
    }

    private static String sample(List<String> rows) {
        return rows.size() + " rows "
                + rows.stream().limit(3).map("%.40s"::formatted).toList();
    }
}
