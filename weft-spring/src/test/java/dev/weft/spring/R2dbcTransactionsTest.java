package dev.weft.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Source;
import dev.weft.SuspendingRunnable;
import dev.weft.Suspends;
import dev.weft.Weft;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

@Blocking
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class R2dbcTransactionsTest {
    @Configuration(proxyBeanMethods = false)
    @EnableTransactionManagement
    static class Database {
        @Bean
        ConnectionFactory connections() {
            return ConnectionFactories.get("r2dbc:h2:mem:///r2dbc?options=DB_CLOSE_DELAY=-1");
        }

        @Bean
        R2dbcTransactionManager manager(ConnectionFactory connections) {
            return new R2dbcTransactionManager(connections);
        }
    }

    static class Work {
        @Transactional
        @Suspends
        void annotated(SuspendingRunnable<Exception> body) throws Exception {
            body.run();
        }

        @Transactional
        Mono<Boolean> mono(SuspendingRunnable<Exception> body) {
            return Reactive.mono(() -> {
                body.run();
                return true;
            });
        }

        @Transactional
        Source<Boolean> source(SuspendingRunnable<Exception> body) {
            return Source.of(out -> body.run());
        }
    }

    private final ConfigurableApplicationContext app = Apps.start(Database.class, Work.class);
    private final Work work = app.getBean(Work.class);
    private final DatabaseClient db = DatabaseClient.create(app.getBean(ConnectionFactory.class));
    private final TransactionalOperator operator =
            TransactionalOperator.create(app.getBean(R2dbcTransactionManager.class));

    @BeforeEach
    void empty() {
        db.sql("drop table if exists note; create table note(text varchar(20))")
                .then()
                .block();
    }

    @AfterAll
    void stop() {
        app.close();
    }

    @Suspends
    private void insert(String text) {
        Reactive.await(
                db.sql("insert into note values (:text)").bind("text", text).then());
    }

    private List<String> notes() {
        return db.sql("select text from note order by text")
                .mapValue(String.class)
                .all()
                .collectList()
                .block();
    }

    @Suspends
    private void in(String kind, SuspendingRunnable<Exception> body) throws Exception {
        switch (kind) {
            case "annotated" -> work.annotated(body);
            case "mono" -> Reactive.await(work.mono(body));
            case "source" -> work.source(body).count();
            default ->
                Transactions.execute(operator, transaction -> {
                    body.run();
                    return transaction;
                });
        }
    }

    @Suspends
    private void writeAcrossWaits() {
        insert("a");
        Weft.sleep(Duration.ofMillis(1));
        Weft.scope(scope -> scope.launch(() -> insert("b")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"annotated", "mono", "source", "operator"})
    void commitsAcrossWaitsAndChildren(String kind) throws Exception {
        Weft.run(scope -> in(kind, () -> writeAcrossWaits()));
        assertThat(notes()).containsExactly("a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"annotated", "mono", "source", "operator"})
    void rollsBackOnFailure(String kind) {
        assertThatThrownBy(() -> Weft.run(scope -> in(kind, () -> {
                    writeAcrossWaits();
                    throw new ArithmeticException();
                })))
                .isInstanceOf(ArithmeticException.class);
        assertThat(notes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"annotated", "operator"})
    void hasRolledBackWhenCancellationEnds(String kind) throws Exception {
        Weft.run(scope -> in(kind, () -> {
            writeAcrossWaits();
            scope.cancel();
            Weft.sleep(Duration.ofDays(1));
        }));
        assertThat(notes()).isEmpty();
        assertThat(db.sql("select count(*) from information_schema.sessions where contains_uncommitted")
                        .mapValue(Long.class)
                        .one()
                        .block())
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"annotated", "mono", "source", "operator"})
    void coversToFutureAndBlock(String kind) {
        Mono<Void> write = db.sql("insert into note values ('x')").then();
        assertThatThrownBy(() -> Weft.run(scope -> in(kind, () -> {
                    Weft.await(write.toFuture());
                    Weft.blocking(() -> write.block());
                    Weft.blocking(() -> write.flux().blockLast());
                    Weft.await(Weft.future(() -> Reactive.await(write)));
                    assertThat(notes()).hasSize(4);
                    throw new ArithmeticException();
                })))
                .isInstanceOf(ArithmeticException.class);
        assertThat(notes()).isEmpty();
    }

    @Test
    void annotationKeepsSpringsRuleForCheckedExceptions() {
        assertThatThrownBy(() -> Weft.run(scope -> work.annotated(() -> {
                    insert("kept");
                    throw new IOException();
                })))
                .isInstanceOf(IOException.class);
        assertThat(notes()).containsExactly("kept");
    }

    @Test
    void innerTransactionJoinsTheOuterOne() {
        Weft.run(scope -> Transactions.execute(operator, outer -> {
            outer.setRollbackOnly();
            return Transactions.execute(operator, inner -> {
                insert("inner");
                return inner;
            });
        }));
        assertThat(notes()).isEmpty();
    }

    static class Lazy {
        @Transactional
        @Suspends
        Source<String> rows() {
            return Source.empty();
        }
    }

    static class Detached {
        @Transactional
        Mono<String> row() {
            return Mono.just("id").flatMap(id -> Mono.fromFuture(() -> load(id)));
        }

        private CompletableFuture<String> load(String id) {
            return Weft.future(() -> id);
        }
    }

    @Test
    void workThatWouldBeOutsideTheTransactionIsRefusedAtStartUp() {
        assertRefused(Lazy.class, "would run after the reactive transaction had ended");
        assertRefused(Detached.class, "row is @Transactional, and calls Weft.future");
    }

    private static void assertRefused(Class<?> bean, String message) {
        assertThatThrownBy(() -> Apps.builder(Database.class, bean)
                        .properties("logging.level.org.springframework.boot.SpringApplication=off")
                        .run())
                .hasStackTraceContaining(message);
    }
}
