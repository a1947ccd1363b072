/** What Actuator shows of the scheduler and its tasks. */
@NullMarked
package dev.weft.spring.internal.actuator;

import org.jspecify.annotations.NullMarked;
