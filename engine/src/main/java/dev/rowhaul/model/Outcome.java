package dev.rowhaul.model;

import dev.rowhaul.model.plan.Plan;
import dev.rowhaul.run.TableResult;
import java.util.List;

/**
 * What a build did.
 *
 * @param plan with any error that stopped the build before its first model
 * @param tables the tables that were synced first, and then the models, upstream first
 */
public record Outcome(Plan plan, List<TableResult> tables) {}
