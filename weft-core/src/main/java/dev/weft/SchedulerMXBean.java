package dev.weft;

/**
 * What Weft offers over JMX, under the name {@code dev.weft:type=Scheduler}. If the runtime has the module {@code
 * java.management}, it is registered in the background two seconds after the first task starts. The counts are estimates.
 */
public interface SchedulerMXBean {
    /** How many workers {@link Dispatchers#cpu} has, including any that have yet to start. */
    int getParallelism();

    /** How many of them are running a task or looking for one. */
    int getActiveWorkerCount();

    /** How many tasks are ready, and wait for one of them. */
    long getQueuedTaskCount();

    /** How many tasks have started and not ended, on any dispatcher. It takes time in proportion to their number. */
    long countTasks();

    /** The text of {@link Weft#dump}. */
    String dump();
}
