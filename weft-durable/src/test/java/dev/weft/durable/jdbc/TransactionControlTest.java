package dev.weft.durable.jdbc;

import static dev.weft.durable.jdbc.TransactionControl.POSTGRES;
import static dev.weft.durable.jdbc.TransactionControl.SQLITE;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TransactionControlTest {
    @ParameterizedTest
    @EnumSource
    void findsControlWhereverAStatementBegins(TransactionControl control) {
        assertRefused(
                control,
                "commit",
                "\uFEFF\tEnd Transaction;",
                ";; ROLLBACK AND CHAIN",
                "/* to */ ROLLBACK -- to",
                "-- it's over\r\nCOMMIT",
                "BEGIN ISOLATION LEVEL SERIALIZABLE",
                "START TRANSACTION",
                "ABORT",
                "PREPARE TRANSACTION 'a'",
                "SELECT a, b, c, 'it''s', '\\' FROM \"t'\";COMMIT",
                "CREATE TABLE t (begin INT); END",
                "SET TRANSACTION READ ONLY",
                "SET LOCAL \"transaction_isolation\" = 'serializable'");
    }

    @ParameterizedTest
    @EnumSource
    void passesTheSameWordsElsewhere(TransactionControl control) {
        assertPassed(
                control,
                "",
                "ROLLBACK TO a; ROLLBACK TRANSACTION TO SAVEPOINT a; RELEASE a",
                "SELECT CASE WHEN a THEN 1 END; SELECT '; COMMIT', \"; END\" -- ; COMMIT",
                "INSERT OR ROLLBACK INTO commits /* ; COMMIT */ VALUES (1)",
                "SET LOCAL lock_timeout = 1",
                "SELECT 'unclosed; COMMIT");
    }

    @Test
    void readsSqlitesQuotesAndTriggers() {
        String trigger = "CREATE TEMP TRIGGER a AFTER INSERT ON t BEGIN SELECT CASE WHEN 1 THEN 2 END; SELECT 1; END;";
        assertPassed(SQLITE, trigger, trigger + trigger, "SELECT [; END], `; END`", "-- \r COMMIT");
        assertRefused(SQLITE, trigger + "END", "/* /* */ COMMIT", "SELECT $a$; COMMIT", "SELECT e'\\'; COMMIT");
    }

    @Test
    void readsPostgresQuotesAndFunctions() {
        String function = "CREATE OR REPLACE FUNCTION f() RETURNS int LANGUAGE sql BEGIN ATOMIC SELECT 1; END;";
        assertPassed(
                POSTGRES,
                function,
                "DO $$ BEGIN NULL; END $$",
                "SELECT $é$ $$; COMMIT $é$",
                "SELECT E'''\\'; COMMIT'",
                "/* /* */ ; COMMIT */");
        assertRefused(
                POSTGRES,
                function + "END",
                "CREATE PROCEDURE p() BEGIN ATOMIC END; END",
                "CREATE TRIGGER begin AFTER INSERT ON t EXECUTE FUNCTION f(); END",
                "SELECT a$$, $1, b[']'], date'\\'; COMMIT",
                "-- \r COMMIT");
    }

    private static void assertRefused(TransactionControl control, String... scripts) {
        for (String sql : scripts) {
            assertThatIllegalStateException().as(sql).isThrownBy(() -> control.refuseIn(sql));
        }
    }

    private static void assertPassed(TransactionControl control, String... scripts) {
        for (String sql : scripts) {
            assertThatNoException().as(sql).isThrownBy(() -> control.refuseIn(sql));
        }
    }
}
