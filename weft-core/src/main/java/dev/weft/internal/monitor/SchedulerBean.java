package dev.weft.internal.monitor;

import dev.weft.SchedulerMXBean;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.pool.SharedPools;
import dev.weft.internal.pool.WorkStealingPool;
import java.lang.management.ManagementFactory;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** The only class that needs {@code java.management}. */
final class SchedulerBean implements SchedulerMXBean {
    private static final String NAME = "dev.weft:type=Scheduler";

    private static volatile @Nullable ObjectName registered;

    private final WorkStealingPool pool = SharedPools.cpu();

    private SchedulerBean() {}

    static void register() {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (int copy = 1; ; copy++) {
            try {
                ObjectName name = new ObjectName(copy == 1 ? NAME : NAME + ",copy=" + copy);
                server.registerMBean(new SchedulerBean(), name);
                registered = name;
                return;
            } catch (InstanceAlreadyExistsException taken) {
                // Another class loader has Weft too.
            } catch (JMException refused) {
                Uncaught.report(refused);
                return;
            }
        }
    }

    static void unregister() {
        ObjectName name = registered;
        registered = null;
        try {
            if (name != null) {
                ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
            }
        } catch (JMException goneAlready) {
            // A container may remove an application's beans itself.
        }
    }

    @Override
    public int getParallelism() {
        return pool.size();
    }

    @Override
    public int getActiveWorkerCount() {
        return pool.awakeCount();
    }

    @Override
    public long getQueuedTaskCount() {
        return pool.queuedCount();
    }

    @Override
    public long countTasks() {
        return DumpCollector.take(Environment.current()).tasks().size();
    }

    @Override
    public String dump() {
        return DumpText.of(DumpCollector.take(Environment.current()));
    }
}
