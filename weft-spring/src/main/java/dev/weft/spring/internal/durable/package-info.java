/** The durable engine as a bean: its database, its services and workflows, its shutdown, and what it tells Actuator. */
@NullMarked
package dev.weft.spring.internal.durable;

import org.jspecify.annotations.NullMarked;
