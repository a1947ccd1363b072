package dev.weft.spring;

import dev.weft.durable.Engine;

/**
 * A bean that registers durable workflows. It is called once, when every other bean has been made and named as a service, so a
 * workflow may be a method of a bean, and that bean may depend on the {@link Engine}.
 *
 * <pre>{@code
 * @org.springframework.stereotype.Service
 * class Reminders implements Workflows {
 *     public void register(dev.weft.durable.Engine engine) {
 *         engine.registerDo("remind", this::remind);
 *     }
 *
 *     @dev.weft.durable.Durable("remind")
 *     @Suspends
 *     void remind(dev.weft.durable.Run run, String text) {
 *         run.sleep("a day", Duration.ofDays(1));
 *         run.stepDo("say", key -> System.out.println(text));
 *     }
 * }
 * }</pre>
 */
@FunctionalInterface
public interface Workflows {
    /** Registers workflows, and any schedules and limits that go with them. Stored runs resume at once. */
    void register(Engine engine);
}
