package dev.weft.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import dev.weft.Blocking;
import dev.weft.SuspendingRunnable;
import dev.weft.Weft;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionTemplate;

/** What real databases let a task do, if it was started inside a transaction and has none of its own. */
@Blocking
public class ChildQueriesTest {
    private final HikariDataSource pool = new HikariDataSource();
    private ConfigurableApplicationContext app;
    private JdbcTemplate jdbc;
    private TransactionTemplate template;

    /** The pool has two connections, so the child gets the same one each time. */
    private void start(String url) {
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(2);
        app = Apps.builder()
                .initializers((GenericApplicationContext context) -> context.registerBean(DataSource.class, () -> pool))
                .run();
        jdbc = new JdbcTemplate(app.getBean(DataSource.class));
        template = new TransactionTemplate(new JdbcTransactionManager(app.getBean(DataSource.class)));
    }

    @AfterEach
    void stop() {
        if (app != null) {
            app.close();
        }
    }

    private void inChild(SuspendingRunnable<RuntimeException> body) {
        Weft.run(outer -> Transactions.execute(template, status -> {
            Weft.scope(scope -> scope.launch(body));
            return status;
        }));
    }

    private void assertRefused(SuspendingRunnable<RuntimeException> body) {
        assertThatThrownBy(() -> inChild(body))
                .isInstanceOf(IllegalTransactionStateException.class)
                .hasMessageContaining("give this one its own");
    }

    /** Takes the definition of a function {@code weft_add()} that inserts a 9 into {@code weft_numbers}. */
    private void check(String function) {
        jdbc.execute("create table weft_numbers(n integer primary key)");
        jdbc.execute("insert into weft_numbers values (1), (2), (3)");
        jdbc.execute(function);
        jdbc.setFetchSize(1);
        assertRefused(() -> jdbc.queryForList("select weft_add()"));
        assertRefused(() -> jdbc.queryForList("select weft_add() from weft_numbers where n = ?", 1));
        assertRefused(() -> jdbc.execute("select 1; commit; insert into weft_numbers values (8)"));
        assertRefused(() -> jdbc.execute("drop table weft_numbers"));
        assertRefused(() -> jdbc.execute((ConnectionCallback<?>) connection -> connection
                .createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE)
                .executeQuery("select n from weft_numbers")));
        assertRefused(() -> jdbc.execute((ConnectionCallback<?>) connection -> connection.unwrap(Driver.class)));
        inChild(() -> {
            assertThat(numbers()).containsExactly(1, 2, 3);
            assertThat(jdbc.queryForObject("select 1", Integer.class)).isOne();
            template.executeWithoutResult(own -> jdbc.queryForList("select weft_add()"));
        });
        assertThat(numbers()).containsExactly(1, 2, 3, 9);
    }

    private List<Integer> numbers() {
        return jdbc.queryForList("select n from weft_numbers order by n", Integer.class);
    }

    /** H2 calls this. */
    public static int add(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate("insert into weft_numbers values (9)");
        }
    }

    @Test
    void h2() {
        start("jdbc:h2:mem:children");
        check("create alias weft_add for '" + getClass().getName() + ".add'");
    }

    @Test
    void postgres() {
        String url = System.getenv("WEFT_TEST_POSTGRES_URL");
        assumeTrue(url != null, "WEFT_TEST_POSTGRES_URL is not set");
        String schema = "children_" + UUID.randomUUID().toString().replace("-", "");
        pool.setSchema(schema);
        start(url);
        jdbc.execute("create schema " + schema);
        try {
            check("create function weft_add() returns integer language sql as"
                    + " 'insert into weft_numbers values (9) returning n'");
        } finally {
            jdbc.execute("drop schema " + schema + " cascade");
        }
    }

    @Test
    void databaseWithoutReadOnlyTransactionsRefusesReadsToo(@TempDir Path folder) {
        start("jdbc:sqlite:" + folder.resolve("children.db"));
        assertRefused(() -> jdbc.queryForList("select 1"));
        inChild(() -> template.executeWithoutResult(own -> jdbc.queryForList("select 1")));
    }

    @Test
    void wrapperAroundTheDataSourceHidesNothing() {
        start("jdbc:h2:mem:wrapped");
        template = new TransactionTemplate(
                new JdbcTransactionManager(new LazyConnectionDataSourceProxy(app.getBean(DataSource.class))));
        assertRefused(() -> jdbc.execute("create table weft_numbers(n integer)"));
    }

    @Test
    void ownTransactionOnAnotherDataSourceDoesNotCount() {
        start("jdbc:h2:mem:first");
        try (HikariDataSource second = new HikariDataSource()) {
            second.setJdbcUrl("jdbc:h2:mem:second");
            assertRefused(() -> new TransactionTemplate(new JdbcTransactionManager(second))
                    .executeWithoutResult(own -> jdbc.execute("create table weft_numbers(n integer)")));
        }
    }
}
