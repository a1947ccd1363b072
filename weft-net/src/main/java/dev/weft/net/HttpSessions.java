package dev.weft.net;

import dev.weft.Scope;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.Weft;
import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A server's connections, from accepting them to the graceful stop. Their tasks are in a scope apart, so that cancelling
 * the server does not reach them before their grace is up; the server's own task waits for them.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class HttpSessions {
    /** Saying 503 takes a descriptor for a moment. Past this many at once, connections are just closed. */
    private static final int MAX_REFUSALS = 256;

    private final Acceptor acceptor;
    private final HttpSession.Service service;
    private final Set<HttpSession> served = ConcurrentHashMap.newKeySet();
    private final AtomicInteger refusals = new AtomicInteger();

    HttpSessions(Acceptor acceptor, HttpSession.Service service) {
        this.acceptor = acceptor;
        this.service = service;
    }

    int count() {
        return served.size();
    }

    @Suspends
    void serve() {
        Scope tasks = Scope.open(acceptor.loop(), HttpSessions::log);
        try {
            for (Connection next = acceptor.next(); next != null; next = acceptor.next()) {
                admit(tasks, next);
            }
        } finally {
            Weft.shield(() -> stop(tasks));
        }
    }

    private void admit(Scope tasks, Connection connection) {
        HttpSession session = new HttpSession(connection, service);
        if (served.size() < service.limits().connections()) {
            served.add(session);
            launch(tasks, session, null, () -> served.remove(session));
        } else if (refusals.get() < MAX_REFUSALS) {
            refusals.incrementAndGet();
            launch(tasks, session, new HttpException(503, "Too many connections"), refusals::decrementAndGet);
        } else {
            connection.close();
        }
    }

    private static void launch(Scope tasks, HttpSession session, @Nullable HttpException refusal, Runnable afterwards) {
        Task<?> task = tasks.launch(session.connection.dispatcher(), () -> {
            try {
                session.run(refusal);
            } finally {
                afterwards.run();
            }
        });
        session.connection.channel.closeFuture().addListener(closed -> task.cancel());
    }

    @Suspends
    private void stop(Scope tasks) {
        try {
            acceptor.closeAndWait();
            for (HttpSession session : served) {
                session.connection.dispatcher().execute(session::retire);
            }
            Weft.timeoutOrNull(service.limits().grace(), tasks::join);
        } finally {
            tasks.close();
            tasks.join();
        }
    }

    /** What a handler throws while it is being cancelled, or what {@code onFailure} throws. */
    private static void log(Throwable failure) {
        System.getLogger(HttpServer.class.getName()).log(Level.ERROR, "A connection's task failed", failure);
    }
}
