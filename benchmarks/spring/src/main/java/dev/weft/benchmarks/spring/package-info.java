/** One Spring Boot handler that waits for three downstream calls, written in several ways. {@code benchmarks/spring.sh} runs them. */
@NullMarked
package dev.weft.benchmarks.spring;

import org.jspecify.annotations.NullMarked;
