package dev.weft.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.weft.Blocking;
import dev.weft.Dispatchers;
import dev.weft.SuspendingRunnable;
import dev.weft.Suspends;
import dev.weft.Weft;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.PersistenceContext;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

@Blocking
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class JdbcTransactionsTest {
    @Entity(name = "note")
    static class Note {
        @Id
        String text;

        Note() {}

        Note(String text) {
            this.text = text;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableTransactionManagement
    static class Database {
        @Bean
        HikariDataSource dataSource() {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl("jdbc:h2:mem:jdbc");
            new JdbcTemplate(pool).execute("create table note(text varchar(20) primary key)");
            return pool;
        }

        @Bean
        JdbcTemplate jdbc(HikariDataSource byItsOwnType) {
            return new JdbcTemplate(byItsOwnType);
        }

        @Bean
        LocalContainerEntityManagerFactoryBean entities(DataSource source) {
            var factory = new LocalContainerEntityManagerFactoryBean();
            factory.setDataSource(source);
            factory.setManagedTypes(PersistenceManagedTypes.of(Note.class.getName()));
            factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            return factory;
        }

        @Bean
        JdbcTransactionManager jdbcManager(DataSource source) {
            return new JdbcTransactionManager(source);
        }

        @Bean
        JpaTransactionManager jpaManager(EntityManagerFactory entities) {
            return new JpaTransactionManager(entities);
        }
    }

    static class Work {
        @PersistenceContext
        private EntityManager entities;

        @Transactional("jdbcManager")
        @Suspends
        void jdbc(SuspendingRunnable<RuntimeException> body) {
            body.run();
        }

        @Transactional("jpaManager")
        @Suspends
        void jpa(SuspendingRunnable<RuntimeException> body) {
            body.run();
        }

        void persist(String text) {
            entities.persist(new Note(text));
            entities.flush();
        }
    }

    private final ConfigurableApplicationContext app = Apps.start(Database.class, Work.class);
    private final JdbcTemplate jdbc = app.getBean(JdbcTemplate.class);
    private final Work work = app.getBean(Work.class);
    private final TransactionTemplate template = new TransactionTemplate(app.getBean(JdbcTransactionManager.class));

    @BeforeEach
    void empty() {
        jdbc.update("delete from note");
    }

    @AfterAll
    void stop() {
        app.close();
    }

    private void insert(String text) {
        jdbc.update("insert into note values (?)", text);
    }

    private List<String> notes() {
        return jdbc.queryForList("select text from note order by text", String.class);
    }

    @Suspends
    private void in(String kind, SuspendingRunnable<RuntimeException> body) {
        switch (kind) {
            case "jdbc" -> work.jdbc(body);
            case "jpa" -> work.jpa(body);
            default ->
                Transactions.execute(template, status -> {
                    body.run();
                    return status;
                });
        }
    }

    @Suspends
    private void writeAcrossWaits(String kind) {
        insert("a");
        Weft.sleep(Duration.ofMillis(1));
        Weft.blocking(() -> insert("b"));
        Weft.timeout(
                Duration.ofMinutes(1),
                () -> Weft.on(Dispatchers.io(), () -> {
                    if (kind.equals("jpa")) {
                        work.persist("c");
                    } else {
                        insert("c");
                    }
                }));
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc", "jpa", "template"})
    void commitsAcrossWaits(String kind) {
        Weft.run(scope -> in(kind, () -> writeAcrossWaits(kind)));
        assertThat(notes()).containsExactly("a", "b", "c");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc", "jpa", "template"})
    void rollsBackOnFailure(String kind) {
        assertThatThrownBy(() -> Weft.run(scope -> in(kind, () -> {
                    writeAcrossWaits(kind);
                    throw new ArithmeticException();
                })))
                .isInstanceOf(ArithmeticException.class);
        assertThat(notes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc", "jpa", "template"})
    void rollsBackOnCancellation(String kind) {
        Weft.run(scope -> in(kind, () -> {
            writeAcrossWaits(kind);
            scope.cancel();
            Weft.sleep(Duration.ofDays(1));
        }));
        assertThat(notes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc", "jpa", "template"})
    void childsWriteIsRefused(String kind) {
        List<SuspendingRunnable<RuntimeException>> children = List.of(
                () -> insert("child"),
                () -> Weft.blocking(() -> insert("blocking")),
                () -> Weft.scope(inner -> inner.launch(() -> jdbc.batchUpdate("insert into note values ('deep')"))),
                () -> jdbc.queryForList("select * from final table (insert into note values ('query'))"));
        for (var child : children) {
            assertThatThrownBy(() -> Weft.run(outer -> in(kind, () -> {
                        insert("parent");
                        Weft.scope(scope -> scope.launch(child));
                    })))
                    .isInstanceOf(IllegalTransactionStateException.class)
                    .hasMessageContaining("give this one its own");
        }
        assertThat(notes()).isEmpty();
    }

    @Test
    void writeOnAnotherDispatcherIsRefused() {
        try (Dispatchers.Single other = Dispatchers.single("other")) {
            assertThatThrownBy(() -> Weft.run(scope -> work.jdbc(() -> Weft.on(other, () -> insert("away")))))
                    .isInstanceOf(IllegalTransactionStateException.class);
        }
        assertThat(notes()).isEmpty();
    }

    @Test
    void taskStartedByPlainCodeIsGuardedToo() {
        assertThatThrownBy(() -> template.executeWithoutResult(status -> Weft.run(scope -> insert("task"))))
                .isInstanceOf(IllegalTransactionStateException.class);
        assertThat(notes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc", "jpa", "template"})
    void childMayReadOrHaveItsOwnTransaction(String kind) {
        insert("old");
        Weft.run(outer -> in(
                kind,
                () -> Weft.scope(scope -> scope.launch(() -> {
                    assertThat(notes()).containsExactly("old");
                    in(kind, () -> insert("own"));
                }))));
        assertThat(notes()).containsExactly("old", "own");
    }

    @Test
    void taskThatOutlivesTheTransactionMayWrite() {
        CompletableFuture<Void> committed = new CompletableFuture<>();
        Weft.run(scope -> {
            work.jdbc(() -> scope.launch(() -> {
                Weft.await(committed);
                insert("after");
            }));
            committed.complete(null);
        });
        assertThat(notes()).containsExactly("after");
    }

    @Test
    void templateRollsBackOnACheckedExceptionAndThrowsItBare() {
        assertThatThrownBy(() -> Weft.run(scope -> Transactions.execute(template, status -> {
                    insert("a");
                    throw new IOException();
                })))
                .isInstanceOf(IOException.class);
        assertThat(notes()).isEmpty();
    }
}
