package dev.weft.durable.jdbc;

import dev.weft.durable.store.Leases;
import dev.weft.durable.store.Rows.Lease;
import dev.weft.durable.store.Sql;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * The one thread of a PostgreSQL engine. It renews leases, so that no amount of work on the dispatchers can let them
 * lapse, and it sends and receives hints. A {@code NOTIFY} takes a lock that the whole server shares until its commit, so
 * hints are gathered and sent apart from the writes that cause them.
 */
final class Heartbeat {
    private static final System.Logger LOG = System.getLogger("dev.weft.durable");
    private static final int TICK_MILLIS = 20;
    private static final int RECONNECT_MILLIS = 200;

    private final DedicatedConnection held;
    private final long leaseMillis;
    private final AtomicBoolean started = new AtomicBoolean();
    private final AtomicBoolean hinted = new AtomicBoolean();
    private final CountDownLatch closing = new CountDownLatch(1);
    private final Thread thread = new Thread(null, this::run, "weft-durable-heartbeat", 0, false);
    private volatile Set<Lease> leases = Set.of();
    private volatile Runnable listener = () -> {};
    private long lastRenewal = System.nanoTime();

    Heartbeat(DedicatedConnection held, long leaseMillis) {
        this.held = held;
        this.leaseMillis = leaseMillis;
        thread.setDaemon(true);
    }

    void renew(Set<Lease> live) {
        leases = live;
        start();
    }

    void listen(Runnable action) {
        listener = action;
        start();
    }

    void hint() {
        hinted.set(true);
        start();
    }

    private void start() {
        if (!started.get() && started.compareAndSet(false, true)) {
            thread.start();
        }
    }

    private void run() {
        try {
            boolean failed;
            do {
                failed = !tick();
            } while (!closing.await(failed ? RECONNECT_MILLIS : 0, TimeUnit.MILLISECONDS));
            if (hinted.get() && !failed) {
                tick();
            }
        } catch (InterruptedException e) {
            LOG.log(Level.WARNING, "Interrupted; leases will no longer be renewed", e);
        } finally {
            held.close();
        }
    }

    private boolean tick() {
        boolean reconnecting = !held.isOpen();
        try {
            if (held.use(connection -> exchange(connection, reconnecting))) {
                listener.run();
            }
            return true;
        } catch (SQLException | RuntimeException e) {
            LOG.log(Level.DEBUG, "Cannot renew leases or listen; trying again", e); // The worker's own calls warn.
            return false;
        }
    }

    /** Returns whether there may be news. */
    private boolean exchange(Connection connection, boolean reconnecting) throws SQLException {
        if (reconnecting) {
            Sql.execute(connection, "LISTEN weft");
        }
        long now = System.nanoTime();
        if (TimeUnit.NANOSECONDS.toMillis(now - lastRenewal) >= leaseMillis / 4) {
            renewAll(connection, List.copyOf(leases));
            lastRenewal = now;
        }
        if (hinted.getAndSet(false)) {
            Sql.execute(connection, "NOTIFY weft");
        }
        PGConnection postgres = connection.unwrap(PGConnection.class);
        boolean news = false;
        // The driver returns at the first notification, and our own come back too.
        for (long left = TICK_MILLIS;
                left > 0 && !news;
                left = TICK_MILLIS - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - now)) {
            PGNotification[] received = postgres.getNotifications((int) left);
            int self = postgres.getBackendPID();
            news = received != null && Stream.of(received).anyMatch(notification -> notification.getPID() != self);
        }
        return news || reconnecting;
    }

    private void renewAll(Connection connection, List<Lease> live) throws SQLException {
        Sql.update(
                connection,
                "UPDATE weft_run SET due = " + Postgres.NOW + " + " + leaseMillis + " WHERE id = ANY (ARRAY("
                        + "SELECT id FROM weft_run JOIN unnest(?::text[], ?::int8[]) AS held(id, lease_epoch)"
                        + " USING (id, lease_epoch)"
                        + " WHERE " + Leases.IS_RUNNING + " FOR NO KEY UPDATE OF weft_run SKIP LOCKED))",
                connection.createArrayOf("text", live.stream().map(Lease::id).toArray(String[]::new)),
                connection.createArrayOf("int8", live.stream().map(Lease::epoch).toArray(Long[]::new)));
    }

    /** Waits a moment for the connection to go back, since the pool may be closed next. */
    void close() {
        closing.countDown();
        if (started.getAndSet(true)) {
            try {
                thread.join(TimeUnit.SECONDS.toMillis(1));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
