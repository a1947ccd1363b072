package dev.weft.net.internal.http;

import dev.weft.Scope;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.Weft;
import dev.weft.net.internal.socket.Acceptor;
import dev.weft.net.internal.socket.TcpConnection;
import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A server's connections, from accepting them to the graceful stop. Their tasks run in a separate scope, so that
 * cancelling the server does not cancel them until the grace period is over. The server's own task waits for them.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class HttpSessions {
    /**
     * How many connections may be getting a 503 at once. Each holds a descriptor meanwhile, so further ones are just
     * closed.
     */
    private static final int MAX_REFUSALS = 256;

    private final Acceptor acceptor;
    private final Application<?> application;
    private final HttpLimits limits;
    private final Set<HttpSession> served = ConcurrentHashMap.newKeySet();
    private final AtomicInteger refusals = new AtomicInteger();

    public HttpSessions(Acceptor acceptor, Application<?> application, HttpLimits limits) {
        this.acceptor = acceptor;
        this.application = application;
        this.limits = limits;
    }

    public int count() {
        return served.size();
    }

    /** Accepts connections until the acceptor is closed or this is cancelled, and then stops gracefully. */
    @Suspends
    public void serve() {
        Scope tasks = Scope.open(acceptor.loop(), HttpSessions::log);
        try {
            for (TcpConnection next = acceptor.next(); next != null; next = acceptor.next()) {
                admit(tasks, next);
            }
        } finally {
            Weft.shield(() -> stop(tasks));
        }
    }

    private void admit(Scope tasks, TcpConnection connection) {
        HttpSession session = new HttpSession(connection, application, limits);
        if (served.size() < limits.connections()) {
            served.add(session);
            launch(tasks, session, null, () -> served.remove(session));
        } else if (refusals.get() < MAX_REFUSALS) {
            refusals.incrementAndGet();
            launch(tasks, session, new Refusal(503, "Too many connections"), refusals::decrementAndGet);
        } else {
            connection.close();
        }
    }

    private static void launch(Scope tasks, HttpSession session, @Nullable Refusal refusal, Runnable afterwards) {
        Task<?> task = tasks.launch(session.connection.dispatcher(), () -> {
            try {
                session.run(refusal);
            } finally {
                afterwards.run();
            }
        });
        session.connection.channel().closeFuture().addListener(closed -> task.cancel());
    }

    @Suspends
    private void stop(Scope tasks) {
        try {
            acceptor.closeAndWait();
            for (HttpSession session : served) {
                session.connection.dispatcher().execute(session::stopAfterRequest);
            }
            Weft.timeoutOrNull(limits.grace(), tasks::join);
        } finally {
            tasks.close();
            tasks.join();
        }
    }

    /** Logs what a handler throws while it is being cancelled, or what {@code onFailure} throws. */
    private static void log(Throwable failure) {
        System.getLogger("dev.weft.net.HttpServer").log(Level.ERROR, "A connection's task failed", failure);
    }
}
