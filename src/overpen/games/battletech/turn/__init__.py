"""What a BattleTech turn holds besides weapon fire: movement, physical attacks, heat and piloting rolls."""
