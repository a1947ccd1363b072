package dev.weft.durable.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;

/** The tables. A later version appends its statements to {@link #VERSIONS}, and leaves the earlier ones as they are. */
public final class Schema {
    private static final List<List<String>> VERSIONS = List.of(
            List.of(
                    """
            CREATE TABLE weft_run (
              id           TEXT {binary} NOT NULL PRIMARY KEY,
              workflow     TEXT NOT NULL,
              nonce        TEXT NOT NULL,
              status       TEXT NOT NULL,
              due          BIGINT,
              epoch        BIGINT NOT NULL DEFAULT 0,
              sequence     BIGINT NOT NULL DEFAULT 0,
              attempts     INTEGER NOT NULL DEFAULT 0,
              deadline     BIGINT,
              awaits       TEXT,
              signals      BIGINT NOT NULL DEFAULT 0,
              cancels      BIGINT NOT NULL DEFAULT 0,
              cancels_seen BIGINT NOT NULL DEFAULT 0,
              created      BIGINT NOT NULL,
              updated      BIGINT NOT NULL,
              place        TEXT NOT NULL DEFAULT '',
              refused_by   TEXT NOT NULL DEFAULT '',
              error        TEXT,
              state        {bytes} NOT NULL
            ) {roomy}""",
                    "CREATE INDEX weft_run_due ON weft_run (due) WHERE due IS NOT NULL",
                    "CREATE INDEX weft_run_stuck ON weft_run (id) WHERE status = 'STUCK'",
                    """
            CREATE TABLE weft_signal (
              sequence {serial},
              run      TEXT {binary} NOT NULL REFERENCES weft_run (id) ON DELETE CASCADE,
              name     TEXT NOT NULL,
              once     TEXT,
              sent     BIGINT NOT NULL,
              payload  {bytes},
              UNIQUE (run, once)
            )""",
                    "CREATE INDEX weft_signal_inbox ON weft_signal (run, name, sequence) WHERE payload IS NOT NULL"),
            List.of(
                    // A process of version 1 may still be running. Each statement with which it would start, claim,
                    // write, retry or signal a run names one of these three columns, and so now fails.
                    "ALTER TABLE weft_run RENAME COLUMN epoch TO lease_epoch",
                    "ALTER TABLE weft_run RENAME COLUMN signals TO signals_sent",
                    "ALTER TABLE weft_run RENAME COLUMN refused_by TO stuck_on",
                    "ALTER TABLE weft_run ADD COLUMN lease_writes BIGINT NOT NULL DEFAULT 0",
                    "ALTER TABLE weft_run ADD COLUMN lapses INTEGER NOT NULL DEFAULT 0",
                    "ALTER TABLE weft_run ADD COLUMN alone INTEGER NOT NULL DEFAULT 0",
                    "ALTER TABLE weft_run ADD COLUMN crashes INTEGER NOT NULL DEFAULT 0",
                    "ALTER TABLE weft_run ADD COLUMN begun INTEGER NOT NULL DEFAULT 1",
                    "ALTER TABLE weft_run ADD COLUMN parent TEXT {binary} REFERENCES weft_run (id) ON DELETE SET NULL",
                    "ALTER TABLE weft_run ADD COLUMN children_done BIGINT NOT NULL DEFAULT 0",
                    "ALTER TABLE weft_run ADD COLUMN children_awaited BIGINT",
                    "ALTER TABLE weft_run ADD COLUMN input {bytes}",
                    "ALTER TABLE weft_run ADD COLUMN history_pages BIGINT NOT NULL DEFAULT 0",
                    "ALTER TABLE weft_run ADD COLUMN history TEXT NOT NULL DEFAULT ''",
                    "DROP INDEX weft_run_due",
                    "DROP INDEX weft_run_stuck",
                    "CREATE INDEX weft_run_queue ON weft_run (workflow, begun, due) WHERE due IS NOT NULL",
                    // These two end with the columns that lists filter by, so that lists and counts read no rows.
                    "CREATE INDEX weft_run_status ON weft_run (status, created, id, due)",
                    "CREATE INDEX weft_run_workflow ON weft_run (workflow, status, created, id, due)",
                    "CREATE INDEX weft_run_parent ON weft_run (parent, created, id) WHERE parent IS NOT NULL",
                    """
            CREATE TABLE weft_state (
              run    TEXT {binary} NOT NULL REFERENCES weft_run (id) ON DELETE CASCADE,
              number INTEGER NOT NULL,
              bytes  {bytes} NOT NULL,
              PRIMARY KEY (run, number)
            )""",
                    """
            CREATE TABLE weft_value (
              run   TEXT {binary} NOT NULL REFERENCES weft_run (id) ON DELETE CASCADE,
              kind  TEXT NOT NULL,
              name  TEXT {binary} NOT NULL,
              bytes {bytes} NOT NULL,
              PRIMARY KEY (run, kind, name)
            )""",
                    """
            CREATE TABLE weft_history (
              run    TEXT {binary} NOT NULL REFERENCES weft_run (id) ON DELETE CASCADE,
              page   BIGINT NOT NULL,
              events TEXT NOT NULL,
              PRIMARY KEY (run, page)
            )""",
                    """
            CREATE TABLE weft_notice (
              sequence {serial},
              run      TEXT {binary} NOT NULL,
              kind     TEXT NOT NULL
            )""",
                    """
            CREATE TABLE weft_limit (
              workflow    TEXT NOT NULL PRIMARY KEY,
              concurrency INTEGER NOT NULL,
              starts      INTEGER NOT NULL,
              period      BIGINT NOT NULL,
              recent      TEXT NOT NULL DEFAULT ''
            )""",
                    """
            CREATE TABLE weft_schedule (
              name          TEXT {binary} NOT NULL PRIMARY KEY,
              cron          TEXT NOT NULL,
              zone          TEXT NOT NULL,
              workflow      TEXT NOT NULL,
              catch_up      BIGINT NOT NULL,
              skips_overlap INTEGER NOT NULL,
              next_tick     BIGINT NOT NULL,
              last_run      TEXT {binary},
              input         {bytes} NOT NULL
            )""",
                    "ALTER TABLE weft_signal ADD COLUMN refused_as TEXT"));

    public static final int LATEST = VERSIONS.size();

    /** What to select from, to read the tables in the shape of the latest version. */
    record Tables(String runs, String signals, String states) {
        static Tables of(int version) {
            return version == LATEST
                    ? new Tables("weft_run", "weft_signal", "weft_state")
                    : new Tables(
                            "(SELECT *, signals AS signals_sent, refused_by AS stuck_on, CAST(NULL AS TEXT) AS parent"
                                    + " FROM weft_run) AS weft_run",
                            "(SELECT *, CAST(NULL AS TEXT) AS refused_as FROM weft_signal) AS weft_signal",
                            "(SELECT '' AS run, 0 AS number, state AS bytes FROM weft_run WHERE FALSE) AS weft_state");
        }
    }

    /** How one database spells the placeholders, and any statement of its own that tunes the latest tables. */
    public record Dialect(String binary, String bytes, String serial, String roomy, String tuning) {}

    private Schema() {}

    /**
     * Creates the tables if they are missing, and returns their version. Older ones are left as they are. The caller is in
     * a transaction that excludes others who create or upgrade them.
     */
    public static int open(Connection connection, boolean exists, Dialect dialect) throws SQLException {
        if (!exists) {
            Sql.execute(connection, "CREATE TABLE weft_schema (version INTEGER NOT NULL)");
            Sql.execute(connection, "INSERT INTO weft_schema VALUES (0)");
            upgrade(connection, dialect);
        }
        return version(connection);
    }

    /** Reads tables of any version without upgrading them, so that looking at runs never stops older workers. */
    static <T> List<T> query(Database database, Function<Tables, String> sql, Sql.Reader<T> reader, Object... values)
            throws SQLException {
        return database.read(querying(database, sql, reader, values));
    }

    /** Reads tables of any version, with a query that may take long. */
    static <T> List<T> browse(Database database, Function<Tables, String> sql, Sql.Reader<T> reader, Object... values)
            throws SQLException {
        return database.browse(querying(database, sql, reader, values));
    }

    /** Reads tables or columns that version 1 lacks. There are no such rows until it has been upgraded. */
    static <T> List<T> queryLatest(Database database, String sql, Sql.Reader<T> reader, Object... values)
            throws SQLException {
        return database.read(connection ->
                version(database, connection) == LATEST ? Sql.query(connection, sql, reader, values) : List.of());
    }

    private static int version(Database database, Connection connection) throws SQLException {
        return database.version() == LATEST ? LATEST : version(connection);
    }

    private static <T> Database.Work<List<T>> querying(
            Database database, Function<Tables, String> sql, Sql.Reader<T> reader, Object[] values) {
        return connection -> {
            int version = version(database, connection);
            try {
                return Sql.query(connection, sql.apply(Tables.of(version)), reader, values);
            } catch (SQLException failure) {
                if (version == LATEST || version(connection) == version) {
                    throw failure;
                }
                // Another process upgraded the tables between the two statements.
                return Sql.query(connection, sql.apply(Tables.of(LATEST)), reader, values);
            }
        };
    }

    public static int version(Connection connection) throws SQLException {
        int version = Sql.query(connection, "SELECT max(version) FROM weft_schema", row -> row.getInt(1))
                .get(0);
        if (version > LATEST) {
            throw new SQLException(
                    "its schema has version " + version + ", and this release of Weft knows only up to " + LATEST);
        }
        return version;
    }

    /**
     * Brings the tables up to date, in the caller's transaction, which excludes others who do the same. Both databases
     * roll back changes to tables, so a process that dies halfway leaves the old version whole.
     */
    public static int upgrade(Connection connection, Dialect dialect) throws SQLException {
        int stored = version(connection);
        for (List<String> statements : VERSIONS.subList(stored, LATEST)) {
            for (String statement : statements) {
                Sql.execute(
                        connection,
                        statement
                                .replace("{binary}", dialect.binary)
                                .replace("{bytes}", dialect.bytes)
                                .replace("{serial}", dialect.serial)
                                .replace("{roomy}", dialect.roomy));
            }
            Sql.execute(connection, "UPDATE weft_schema SET version = version + 1");
        }
        if (stored < LATEST && !dialect.tuning.isEmpty()) {
            Sql.execute(connection, dialect.tuning);
        }
        return LATEST;
    }
}
