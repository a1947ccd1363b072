package dev.weft.spring.internal.actuator;

import dev.weft.Weft;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** Shows every task and what it waits for, as {@code threaddump} does for threads. */
@Endpoint(id = "taskdump")
public final class TaskDumpEndpoint {
    TaskDumpEndpoint() {}

    /** The text of {@link Weft#dump}. */
    @ReadOperation(produces = "text/plain;charset=UTF-8")
    public String dump() {
        return Weft.dump().toString();
    }
}
