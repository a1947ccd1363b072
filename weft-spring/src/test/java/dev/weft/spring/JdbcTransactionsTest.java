package dev.weft.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import com.zaxxer.hikari.HikariDataSource;
import dev.weft.Blocking;
import dev.weft.Channel;
import dev.weft.Dispatchers;
import dev.weft.Generator;
import dev.weft.Source;
import dev.weft.SuspendingRunnable;
import dev.weft.Suspends;
import dev.weft.Weft;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Status;
import jakarta.transaction.UserTransaction;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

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

        @Transactional("jdbcManager")
        Mono<Integer> giving(Mono<Integer> result) {
            return result;
        }

        void persist(String text) {
            entities.persist(new Note(text));
            entities.flush();
        }
    }

    private final ConfigurableApplicationContext app = Apps.start(Database.class, Work.class);
    private final JdbcTemplate jdbc = app.getBean(JdbcTemplate.class);
    private final HikariDataSource pool = app.getBean(HikariDataSource.class);
    private final PlatformTransactionManager manager = app.getBean(JdbcTransactionManager.class);
    private final Work work = app.getBean(Work.class);
    private final TransactionTemplate template = new TransactionTemplate(app.getBean(JdbcTransactionManager.class));

    @BeforeEach
    void empty() {
        jdbc.update("delete from note");
    }

    @AfterEach
    void noConnectionIsLeftOpen() {
        assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
    }

    @AfterAll
    void stop() {
        app.close();
    }

    static List<String> kinds() {
        return List.of("jdbc", "jpa", "template", "jdbc by hand", "jpa by hand", "no bean");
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
            case "jdbc by hand" -> byHand(app.getBean(JdbcTransactionManager.class), body);
            case "jpa by hand" -> byHand(app.getBean(JpaTransactionManager.class), body);
            case "no bean" -> byHand(new JdbcTransactionManager(pool), body);
            default ->
                Transactions.execute(template, status -> {
                    body.run();
                    return status;
                });
        }
    }

    /** It begins and ends on whichever threads {@code Weft.blocking} has. */
    @Suspends
    private static void byHand(PlatformTransactionManager manager, SuspendingRunnable<RuntimeException> body) {
        TransactionStatus status = Weft.blocking(() -> manager.getTransaction(null));
        try {
            body.run();
        } catch (Throwable failure) {
            manager.rollback(status);
            throw failure;
        }
        Weft.blocking(() -> manager.commit(status));
    }

    @Suspends
    private void writeAcrossWaits(String kind) {
        insert("a");
        Weft.sleep(Duration.ofMillis(1));
        Weft.blocking(() -> insert("b"));
        Weft.timeout(
                Duration.ofMinutes(1),
                () -> Weft.on(Dispatchers.io(), () -> {
                    if (kind.startsWith("jpa")) {
                        work.persist("c");
                    } else {
                        insert("c");
                    }
                }));
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void commitsAcrossWaits(String kind) {
        Weft.run(scope -> in(kind, () -> writeAcrossWaits(kind)));
        assertThat(notes()).containsExactly("a", "b", "c");
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void rollsBackOnFailure(String kind) {
        assertThatThrownBy(() -> Weft.run(scope -> in(kind, () -> {
                    writeAcrossWaits(kind);
                    throw new ArithmeticException();
                })))
                .isInstanceOf(ArithmeticException.class);
        assertThat(notes()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void rollsBackOnCancellation(String kind) {
        Weft.run(scope -> in(kind, () -> {
            writeAcrossWaits(kind);
            scope.cancel();
            Weft.sleep(Duration.ofDays(1));
        }));
        assertThat(notes()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("kinds")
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

    @ParameterizedTest
    @MethodSource("kinds")
    void goesWithItsTaskToAnotherDispatcher(String kind) {
        try (Dispatchers.Single other = Dispatchers.single("other")) {
            Weft.run(scope -> in(kind, () -> Weft.on(other, () -> insert("kept"))));
            Weft.run(scope -> in(kind, () -> {
                Weft.on(other, () -> insert("lost"));
                scope.cancel();
                Weft.checkpoint();
            }));
        }
        assertThat(notes()).containsExactly("kept");
    }

    /** Both tasks have the same thread, so the second would otherwise join the first one's transaction. */
    @Test
    void transactionBegunByHandIsNoOtherTasks() {
        Channel<String> turn = Channel.rendezvous();
        try (Dispatchers.Single one = Dispatchers.single("one")) {
            Weft.run(one, scope -> {
                scope.launch(() -> {
                    insert(turn.receive());
                    turn.send("done");
                });
                TransactionStatus status = manager.getTransaction(null);
                insert("rolled back");
                turn.send("other");
                turn.receive();
                manager.rollback(status);
            });
        }
        assertThat(notes()).containsExactly("other");
    }

    @Test
    void innerTransactionsPutTheOuterOneAsideAcrossWaits() {
        Weft.run(scope -> {
            TransactionStatus outer = manager.getTransaction(null);
            Weft.scope(inner -> inner.launch(() -> notes()));
            for (int propagation : List.of(PROPAGATION_REQUIRES_NEW, PROPAGATION_NOT_SUPPORTED)) {
                TransactionStatus inner = manager.getTransaction(new DefaultTransactionDefinition(propagation));
                Weft.blocking(() -> insert("inner " + propagation));
                manager.commit(inner);
            }
            Weft.blocking(() -> insert("outer"));
            manager.rollback(outer);
        });
        assertThat(notes()).containsExactly("inner 3", "inner 4");
    }

    @Test
    void transactionsThatATaskLeavesOpenAreRolledBack() {
        SuspendingRunnable<RuntimeException> leaveOpen = () -> {
            manager.getTransaction(null);
            insert("outer");
            manager.getTransaction(new DefaultTransactionDefinition(PROPAGATION_REQUIRES_NEW));
            Weft.blocking(() -> insert("inner"));
        };
        assertThatThrownBy(() -> Weft.run(scope -> leaveOpen.run()))
                .isInstanceOf(IllegalTransactionStateException.class)
                .hasMessageContaining("has been rolled back");
        Weft.run(scope -> scope.launch(() -> {
            leaveOpen.run();
            scope.cancel();
            Weft.checkpoint();
        }));
        assertThat(notes()).isEmpty();
    }

    @Test
    void stackfulGeneratorKeepsItsTransactionAcrossYields() {
        Weft.run(scope -> {
            try (Generator<String> writer = Generator.stackful(out -> template.executeWithoutResult(status -> {
                for (String text : List.of("a", "b", "c")) {
                    insert(text);
                    out.accept(text);
                }
                status.setRollbackOnly();
            }))) {
                assertThat(writer.stream().count()).isEqualTo(3);
            }
        });
        assertThat(notes()).isEmpty();
    }

    @Test
    void taskThatRunsInPlaceLeavesTheThreadsTransactionThere() {
        template.executeWithoutResult(status -> {
            Weft.future(Runnable::run, () -> insert("guest")).join();
            insert("host");
            status.setRollbackOnly();
        });
        assertThat(notes()).isEmpty();
    }

    /** As in a real JTA implementation, the transaction is in a thread-local that Spring does not know. */
    static class Jta {
        @Bean
        JtaTransactionManager manager() {
            ThreadLocal<Boolean> open = ThreadLocal.withInitial(() -> false);
            InvocationHandler handler = (self, method, arguments) -> switch (method.getName()) {
                case "getStatus" -> open.get() ? Status.STATUS_ACTIVE : Status.STATUS_NO_TRANSACTION;
                case "toString" -> "a user transaction";
                default -> {
                    open.set(method.getName().equals("begin"));
                    yield null;
                }
            };
            var manager = new JtaTransactionManager((UserTransaction) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {UserTransaction.class}, handler));
            manager.setAutodetectTransactionManager(false);
            manager.setAutodetectTransactionSynchronizationRegistry(false);
            return manager;
        }
    }

    @Test
    void jtaTransactionKeepsItsThread() {
        try (var other = Apps.start(Jta.class)) {
            PlatformTransactionManager jta = other.getBean(PlatformTransactionManager.class);
            Weft.run(scope -> {
                TransactionStatus status = jta.getTransaction(null);
                assertThat(Weft.blocking(() -> Thread.currentThread().getName()))
                        .startsWith("weft-cpu");
                jta.commit(status);
                assertThat(Weft.blocking(() -> Thread.currentThread().getName()))
                        .doesNotStartWith("weft-cpu");
            });
        }
    }

    @Test
    void jtaTransactionGuardsADataSourceThatItHasYetToUse() {
        try (var other = Apps.start(Jta.class)) {
            var jta = new TransactionTemplate(other.getBean(PlatformTransactionManager.class));
            assertThatThrownBy(() -> jta.executeWithoutResult(status -> Weft.run(scope -> insert("task"))))
                    .isInstanceOf(IllegalTransactionStateException.class);
            assertThat(notes()).isEmpty();
        }
    }

    @Test
    void managerWithoutSynchronizationIsRefused() {
        var manager = new JdbcTransactionManager(pool);
        manager.setTransactionSynchronization(JdbcTransactionManager.SYNCHRONIZATION_NEVER);
        try (var other = new AnnotationConfigApplicationContext()) {
            other.register(Apps.Minimal.class);
            other.registerBean("quiet", PlatformTransactionManager.class, () -> manager);
            assertThatThrownBy(other::refresh).hasStackTraceContaining("quiet has SYNCHRONIZATION_NEVER");
        }
    }

    static class Streaming {
        @Transactional("jdbcManager")
        Source<String> rows() {
            return Source.empty();
        }
    }

    @Test
    void resultThatWouldRunAfterTheTransactionIsRefused() {
        assertThatThrownBy(() -> work.giving(Reactive.mono(() -> 1).map(one -> one + 1)))
                .hasMessageContaining("would run after the transaction had ended");
        assertThat(work.giving(Mono.just(1)).block()).isEqualTo(1);
        try (var other = new AnnotationConfigApplicationContext()) {
            other.register(Apps.Minimal.class, Managed.class, Streaming.class);
            other.registerBean("jdbcManager", PlatformTransactionManager.class, () -> new JdbcTransactionManager(pool));
            assertThatThrownBy(other::refresh).hasStackTraceContaining("rows is @Transactional, and returns a Source");
        }
    }

    @EnableTransactionManagement
    static class Managed {}

    @Test
    void taskStartedByPlainCodeIsGuardedToo() {
        assertThatThrownBy(() -> template.executeWithoutResult(status -> Weft.run(scope -> insert("task"))))
                .isInstanceOf(IllegalTransactionStateException.class);
        assertThat(notes()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("kinds")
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
