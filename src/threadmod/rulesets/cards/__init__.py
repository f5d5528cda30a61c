"""Choose-Your-Own-Collectable-Card-Mafia: players build their roles from booster packs."""
